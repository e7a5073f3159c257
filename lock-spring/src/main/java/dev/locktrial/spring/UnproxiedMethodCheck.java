package dev.locktrial.spring;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.util.ClassUtils;

/** Refuses a {@link Locked} method whose calls would bypass the proxy, and so take no lock. */
final class UnproxiedMethodCheck {
  private UnproxiedMethodCheck() {}

  /** Throws {@link IllegalStateException} if this method of the bean is one of them. */
  static void refuse(Method method, Class<?> type, @Nullable BeanDefinition definition) {
    if ((method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) == 0
        && !method.getDeclaringClass().getPackageName().equals(type.getPackageName())) {
      throw LockedMethod.unusable(
          method, "no proxy can intercept a package-private method from another package");
    }
    if (Stream.of(method.getAnnotations())
            .anyMatch(
                each -> each.annotationType().getSimpleName().matches("PostConstruct|PreDestroy"))
        || (method.getParameterCount() == 0
            && lifeCycleNames(type, definition).contains(method.getName()))) {
      throw LockedMethod.unusable(
          method,
          "Spring calls a life-cycle method past the proxy. Use an ApplicationRunner, or call another bean");
    }
  }

  private static List<String> lifeCycleNames(Class<?> type, @Nullable BeanDefinition definition) {
    List<String> names = new ArrayList<>();
    if (InitializingBean.class.isAssignableFrom(type)) {
      names.add("afterPropertiesSet");
    }
    if (definition instanceof AbstractBeanDefinition bean) {
      Stream.of(bean.getInitMethodNames(), bean.getDestroyMethodNames())
          .flatMap(Stream::ofNullable)
          .flatMap(Stream::of)
          .forEach(names::add);
    }
    if (DisposableBean.class.isAssignableFrom(type)) {
      names.add("destroy");
    } else if (names.contains(AbstractBeanDefinition.INFER_METHOD)) {
      names.add(ClassUtils.hasMethod(type, "close") ? "close" : "shutdown");
    } else if (AutoCloseable.class.isAssignableFrom(type)
        && (definition == null || definition.getDestroyMethodName() == null)) {
      names.add("close");
    }
    return names;
  }
}
