package dev.locktrial.spring;

import java.lang.reflect.Method;
import java.util.List;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/**
 * Refuses a {@link Locked} method on a bean that {@link LockedProxies} never sees: one that is made
 * before it, or one that is registered ready-made.
 */
final class UnproxiedBeanCheck implements ImportBeanDefinitionRegistrar, BeanPostProcessor {
  private final DefaultListableBeanFactory beans;

  UnproxiedBeanCheck(BeanFactory beans) {
    this.beans = (DefaultListableBeanFactory) beans;
  }

  /** Adds itself directly. As a bean, it would be made after the early beans that it looks for. */
  @Override
  public void registerBeanDefinitions(AnnotationMetadata source, BeanDefinitionRegistry registry) {
    beans.addBeanPostProcessor(this);
    RootBeanDefinition check =
        new RootBeanDefinition(SmartInitializingSingleton.class, () -> this::refuseReadyMade);
    check.setRole(BeanDefinition.ROLE_INFRASTRUCTURE);
    registry.registerBeanDefinition("locktrialReadyMadeCheck", check);
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (beans.getBeanPostProcessors().stream().noneMatch(LockedProxies.class::isInstance)) {
      refuse(
          bean,
          "a post-processor needs the bean '%s' before Spring can make proxies. Inject it there with @Lazy or an ObjectProvider"
              .formatted(name));
    }
    return bean;
  }

  /** Skips singletons that have a definition. Those are test mocks, which run no locked code. */
  private void refuseReadyMade() {
    for (String name : beans.getSingletonNames()) {
      Object bean = beans.getSingleton(name);
      if (bean != null && !beans.containsBeanDefinition(name) && !AopUtils.isAopProxy(bean)) {
        refuse(
            bean,
            "Spring makes no proxy for the ready-made singleton '%s'. Declare it as a @Bean"
                .formatted(name));
      }
    }
  }

  private static void refuse(Object bean, String reason) {
    List<Method> locked;
    try {
      locked = LockedMethods.of(ClassUtils.getUserClass(bean));
    } catch (IllegalStateException e) {
      // A library's class may name an optional dependency, and its methods then cannot be listed.
      return;
    }
    if (!locked.isEmpty()) {
      throw LockedMethod.unusable(locked.getFirst(), reason);
    }
  }
}
