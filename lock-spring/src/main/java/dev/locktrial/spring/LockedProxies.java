package dev.locktrial.spring;

import java.lang.reflect.Method;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;

/**
 * Adds the inner advice to the proxy of each bean that has a {@link Locked} method, and stops the
 * application if such a bean has no proxy.
 */
final class LockedProxies implements SmartInstantiationAwareBeanPostProcessor, Ordered {
  private final LockedMethods methods;
  private final ConfigurableListableBeanFactory beans;
  private final CircularReferenceProxies circular;
  private final Advisor inner;

  LockedProxies(LockedMethods methods, ConfigurableListableBeanFactory beans) {
    this.methods = methods;
    this.beans = beans;
    this.circular = new CircularReferenceProxies(beans);
    this.inner =
        new StaticMethodMatcherPointcutAdvisor((MethodInterceptor) methods::innerAdvice) {
          @Override
          public boolean matches(Method method, Class<?> type) {
            return LockedMethods.POINTCUT.getMethodMatcher().matches(method, type)
                && methods.find(method, ClassUtils.getUserClass(type)).needsInnerAdvice();
          }
        };
  }

  /** Straight after the post-processor that makes proxies. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE + 1;
  }

  @Override
  public Object getEarlyBeanReference(Object bean, String name) {
    if (addInnerAdvice(bean)) {
      circular.add(name, bean);
    }
    return bean;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    Class<?> type = ClassUtils.getUserClass(bean);
    for (Method method : LockedMethods.of(type)) {
      methods.find(method, type);
      UnproxiedMethodCheck.refuse(
          method,
          type,
          beans.containsBeanDefinition(name) ? beans.getMergedBeanDefinition(name) : null);
    }
    return bean;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    Object exposed = circular.proxyOr(bean, name);
    if (addInnerAdvice(exposed)) {
      // A FactoryBean's product is not seen before its initialization, so it is checked here.
      Class<?> type = targetClass(exposed);
      LockedMethods.of(type).forEach(method -> methods.find(method, type));
    } else if (!forwardsToAnotherBean(exposed)) {
      List<Method> locked = LockedMethods.of(targetClass(exposed));
      if (!locked.isEmpty()) {
        throw LockedMethod.unusable(
            locked.getFirst(),
            "Spring makes no proxy for the bean '%s'. Move the method to an ordinary bean"
                .formatted(name));
      }
    }
    return exposed;
  }

  private static Class<?> targetClass(Object bean) {
    return ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(bean));
  }

  /** True for a scoped or lazy proxy. The bean behind it is checked when that is made. */
  private static boolean forwardsToAnotherBean(Object bean) {
    Object target = AopProxyUtils.getSingletonTarget(bean);
    return target == null ? bean instanceof Advised : forwardsToAnotherBean(target);
  }

  /**
   * Returns false if the bean has no proxy that locks. The inner advice is appended by hand,
   * because Spring's transaction advice already has the last possible order.
   */
  private boolean addInnerAdvice(Object bean) {
    for (Object layer = bean;
        layer instanceof Advised proxy;
        layer = AopProxyUtils.getSingletonTarget(layer)) {
      if (proxy.indexOf(methods) >= 0) {
        if (proxy.indexOf(inner) < 0) {
          proxy.addAdvisor(inner);
        }
        return true;
      }
    }
    return false;
  }
}
