package dev.locktrial.spring;

import dev.locktrial.LockService;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Declares a {@link LockService} bean for the top-level settings, and one for each named service.
 */
final class ServiceRegistrar implements ImportBeanDefinitionRegistrar {
  private static final String PRIMARY = "default";
  private static final String SUFFIX = "LockService";

  private final Binder settings;
  private final ListableBeanFactory beans;

  ServiceRegistrar(Environment environment, BeanFactory beans) {
    this.settings = Binder.get(environment);
    this.beans = (ListableBeanFactory) beans;
  }

  /** The service's name in the properties, or the bean's name if no property declared it. */
  static String serviceName(String bean) {
    return bean.equals("lockService") ? PRIMARY : bean.replaceFirst("(?<=.)" + SUFFIX + "$", "");
  }

  @Override
  public void registerBeanDefinitions(AnnotationMetadata source, BeanDefinitionRegistry registry) {
    // Without this, spring.aop.auto=false would silently turn every @Locked off.
    AopConfigUtils.registerAutoProxyCreatorIfNecessary(registry);
    LocktrialProperties all = bind();
    if ((all.url() != null || all.backend() != null)
        && !registry.containsBeanDefinition("lockService")) {
      RootBeanDefinition primary = define(PRIMARY, LocktrialProperties.PREFIX, all);
      primary.setPrimary(true);
      registry.registerBeanDefinition("lockService", primary);
    }
    all.services()
        .forEach((name, service) -> {
          String path = LocktrialProperties.PREFIX + ".services." + name;
          if (name.equals(PRIMARY) || !service.services().isEmpty()) {
            throw new IllegalArgumentException(
                path + " can neither be named default nor have services of its own");
          }
          registry.registerBeanDefinition(name + SUFFIX, define(name, path, service));
        });
  }

  @SuppressWarnings("UnusedException") // Boot would print the cause's values, such as passwords.
  private LocktrialProperties bind() {
    try {
      return settings.bindOrCreate(
          LocktrialProperties.PREFIX,
          Bindable.of(LocktrialProperties.class),
          new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
    } catch (BindException e) {
      if (e.getCause() instanceof UnboundConfigurationPropertiesException unbound) {
        List<?> unknown =
            unbound.getUnboundProperties().stream().map(ConfigurationProperty::getName).toList();
        List<String> valid =
            Stream.of(LocktrialProperties.class.getRecordComponents())
                .map(part -> DataObjectPropertyName.toDashedForm(part.getName()))
                .toList();
        throw new IllegalArgumentException(
            "Unknown properties " + unknown + ". The settings are " + valid);
      }
      throw new IllegalArgumentException(
          "The value of %s is not a %s. A service's URL goes under its .url, and a time is written as 10s"
              .formatted(e.getName(), e.getTarget().getType().toClass().getSimpleName()));
    }
  }

  private RootBeanDefinition define(String name, String path, LocktrialProperties service) {
    LockService.Builder builder = builder(path, service);
    service.allOptions().forEach(builder::option);
    RootBeanDefinition definition =
        new RootBeanDefinition(
            LockService.class,
            () -> {
              beans
                  .getBeanProvider(LockServiceCustomizer.class)
                  .orderedStream()
                  .forEach(customizer -> customizer.customize(name, builder));
              return builder.build();
            });
    definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
    return definition;
  }

  private LockService.Builder builder(String path, LocktrialProperties service) {
    String url = service.url();
    String backend = service.backend();
    if (url != null && backend == null) {
      return LockService.builder(url);
    }
    if (url == null && backend != null) {
      return new StoreSettings(settings).builder(path + ".backend", backend);
    }
    throw new IllegalArgumentException("Set one of " + path + ".url and " + path + ".backend");
  }
}
