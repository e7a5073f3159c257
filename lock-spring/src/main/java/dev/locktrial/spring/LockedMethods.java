package dev.locktrial.spring;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodClassKey;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds and checks the {@link Locked} methods of every bean, and intercepts calls to them. */
final class LockedMethods
    implements BeanPostProcessor, SmartInitializingSingleton, MethodInterceptor {
  static final Pointcut POINTCUT = new AnnotationMatchingPointcut(null, Locked.class, true);

  private final ConfigurableListableBeanFactory beans;
  private final Map<MethodClassKey, LockedMethod> methods = new ConcurrentHashMap<>();

  LockedMethods(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    Class<?> type = ClassUtils.getUserClass(bean);
    if (AnnotationUtils.isCandidateClass(type, Locked.class)) {
      ReflectionUtils.doWithMethods(
          type,
          method -> find(method, type),
          ReflectionUtils.USER_DECLARED_METHODS.and(
              method -> AnnotatedElementUtils.hasAnnotation(method, Locked.class)));
    }
    return bean;
  }

  /** Added last, because no order is later than that of Spring's transaction advice. */
  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof Advised proxy && proxy.indexOf(this) >= 0) {
      proxy.addAdvisor(
          new DefaultPointcutAdvisor(
              POINTCUT, (MethodInterceptor) call -> find(call).innermost(call)));
    }
    return bean;
  }

  @Override
  public void afterSingletonsInstantiated() {
    methods.values().forEach(LockedMethod::verify);
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Exception {
    return find(call).call(call);
  }

  private LockedMethod find(MethodInvocation call) {
    return find(call.getMethod(), ClassUtils.getUserClass(Objects.requireNonNull(call.getThis())));
  }

  private LockedMethod find(Method called, Class<?> type) {
    return methods.computeIfAbsent(
        new MethodClassKey(called, type),
        key -> {
          Method method = AopUtils.getMostSpecificMethod(called, type);
          Locked locked = AnnotatedElementUtils.findMergedAnnotation(method, Locked.class);
          return new LockedMethod(method, Objects.requireNonNull(locked), beans);
        });
  }
}
