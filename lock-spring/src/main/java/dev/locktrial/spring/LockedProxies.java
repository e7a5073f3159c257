package dev.locktrial.spring;

import java.lang.reflect.Method;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;

/** Sees to it that every bean with a {@link Locked} method leaves here in a proxy that locks. */
final class LockedProxies implements SmartInstantiationAwareBeanPostProcessor, Ordered {
  private final LockedMethods methods;
  private final ConfigurableListableBeanFactory beans;
  private final CircularProxies circular;
  private final Advisor innermost;

  LockedProxies(LockedMethods methods, ConfigurableListableBeanFactory beans) {
    this.methods = methods;
    this.beans = beans;
    this.circular = new CircularProxies(beans);
    this.innermost =
        new DefaultPointcutAdvisor(LockedMethods.POINTCUT, (MethodInterceptor) methods::innermost);
  }

  /** Straight after the post-processor that makes proxies. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE + 1;
  }

  @Override
  public Object getEarlyBeanReference(Object bean, String name) {
    if (completeProxy(bean)) {
      circular.add(name, bean);
    }
    return bean;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    Class<?> type = ClassUtils.getUserClass(bean);
    for (Method method : LockedMethods.of(type)) {
      methods.find(method, type);
      UnproxiedCalls.refuse(
          method,
          type,
          beans.containsBeanDefinition(name) ? beans.getMergedBeanDefinition(name) : null);
    }
    return bean;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    Object exposed = circular.proxyOr(bean, name);
    if (completeProxy(exposed)) {
      // The product of a FactoryBean is not shown before its initialization.
      Class<?> type = targetClass(exposed);
      LockedMethods.of(type).forEach(method -> methods.find(method, type));
    } else if (!passesCallsOn(exposed)) {
      List<Method> locked = LockedMethods.of(targetClass(exposed));
      if (!locked.isEmpty()) {
        throw LockedMethod.unusable(
            locked.get(0),
            "Spring makes no proxy for the bean '"
                + name
                + "'. Move the method to an ordinary bean");
      }
    }
    return exposed;
  }

  private static Class<?> targetClass(Object bean) {
    return ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(bean));
  }

  /** A scoped or lazy proxy passes each call to another bean, which is checked in its turn. */
  private static boolean passesCallsOn(Object bean) {
    Object target = AopProxyUtils.getSingletonTarget(bean);
    return target == null ? bean instanceof Advised : passesCallsOn(target);
  }

  /**
   * Returns whether the bean is in a proxy that locks, and gives that its last advisor. No order
   * can place that one, because none is later than that of Spring's transaction advice.
   */
  private boolean completeProxy(Object bean) {
    for (Object layer = bean;
        layer instanceof Advised proxy;
        layer = AopProxyUtils.getSingletonTarget(layer)) {
      if (proxy.indexOf(methods) >= 0) {
        if (proxy.indexOf(innermost) < 0) {
          proxy.addAdvisor(innermost);
        }
        return true;
      }
    }
    return false;
  }
}
