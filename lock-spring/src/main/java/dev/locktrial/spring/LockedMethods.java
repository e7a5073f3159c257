package dev.locktrial.spring;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Pointcut;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodClassKey;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds and keeps the {@link Locked} methods of every bean, and intercepts calls to them. */
final class LockedMethods implements SmartInitializingSingleton, MethodInterceptor {
  static final Pointcut POINTCUT = new AnnotationMatchingPointcut(null, Locked.class, true);

  private final ConfigurableListableBeanFactory beans;
  private final Map<MethodClassKey, LockedMethod> methods = new ConcurrentHashMap<>();

  LockedMethods(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  /** The methods of the class and its supertypes that are {@link Locked}. */
  static List<Method> of(Class<?> type) {
    List<Method> found = new ArrayList<>();
    if (AnnotationUtils.isCandidateClass(type, Locked.class)) {
      ReflectionUtils.doWithMethods(
          type,
          found::add,
          ReflectionUtils.USER_DECLARED_METHODS.and(
              method -> AnnotatedElementUtils.hasAnnotation(method, Locked.class)));
    }
    return found;
  }

  /** Throws {@link IllegalStateException} if the method cannot be locked as it asks. */
  LockedMethod find(Method called, Class<?> type) {
    return methods.computeIfAbsent(
        new MethodClassKey(called, type),
        key -> {
          Method method = AopUtils.getMostSpecificMethod(called, type);
          Locked locked = AnnotatedElementUtils.findMergedAnnotation(method, Locked.class);
          return new LockedMethod(method, Objects.requireNonNull(locked), beans);
        });
  }

  @Override
  public void afterSingletonsInstantiated() {
    methods.values().forEach(LockedMethod::verify);
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Exception {
    return find(call).call(call);
  }

  @Nullable Object innerAdvice(MethodInvocation call) throws Throwable {
    return find(call).innerAdvice(call);
  }

  private LockedMethod find(MethodInvocation call) {
    return find(call.getMethod(), ClassUtils.getUserClass(Objects.requireNonNull(call.getThis())));
  }
}
