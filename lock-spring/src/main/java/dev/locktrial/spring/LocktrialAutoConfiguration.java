package dev.locktrial.spring;

import dev.locktrial.LockService;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.transaction.ConfigurableTransactionManager;

/** Sets up the services, {@link Locked}, and whichever of meters and health the application has. */
@AutoConfiguration
@Import({ServiceRegistrar.class, UnproxiedBeanCheck.class})
public class LocktrialAutoConfiguration {
  /** The start of the name that a health check locks. */
  static final String PROBE = "locktrial-health-";

  /** Just outside transactions and caches, and inside security. */
  private static final int ORDER = Ordered.LOWEST_PRECEDENCE - 100;

  LocktrialAutoConfiguration() {}

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static LockedMethods locktrialMethods(ConfigurableListableBeanFactory beans) {
    return new LockedMethods(beans);
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static LockedProxies locktrialProxies(
      LockedMethods methods, ConfigurableListableBeanFactory beans) {
    return new LockedProxies(methods, beans);
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static ServiceShutdown locktrialShutdown() {
    return new ServiceShutdown();
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static Advisor locktrialAdvisor(LockedMethods methods) {
    DefaultPointcutAdvisor advisor = new DefaultPointcutAdvisor(LockedMethods.POINTCUT, methods);
    advisor.setOrder(ORDER);
    return advisor;
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(ConfigurableTransactionManager.class)
  static class Transactions {
    private Transactions() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static CommitListener locktrialCommitListener() {
      return new CommitListener();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterRegistry.class)
  static class Metrics {
    @Bean
    LockMeters locktrialMeters() {
      return new LockMeters();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  static class HealthChecks {
    @Bean
    @ConditionalOnEnabledHealthIndicator("locktrial")
    LockHealth locktrialHealthIndicator(ListableBeanFactory beans) {
      return new LockHealth(beans.getBeansOfType(LockService.class));
    }
  }
}
