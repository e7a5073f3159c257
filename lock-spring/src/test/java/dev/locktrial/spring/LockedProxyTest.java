package dev.locktrial.spring;

import static dev.locktrial.spring.Contexts.IN_MEMORY;
import static dev.locktrial.testkit.contract.Locks.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.spring.elsewhere.HiddenJob;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.aopalliance.aop.Advice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.SmartFactoryBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.PriorityOrdered;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** Whoever Spring hands a bean to calls it under the lock, or the application does not start. */
class LockedProxyTest {
  private static final ApplicationContextRunner SCHEDULING =
      IN_MEMORY.withAllowCircularReferences(true).withUserConfiguration(Scheduling.class);

  @EnableScheduling
  static class Scheduling {}

  static class Job {
    private final CompletableFuture<Boolean> ranLocked = new CompletableFuture<>();

    @Scheduled(initialDelay = 0)
    @Locked(key = "'job'")
    public void run() {
      ranLocked.complete(isLocked());
    }

    public boolean ranLocked() {
      return result(ranLocked);
    }
  }

  static class Ping extends Job {
    @Autowired Pong pong;
  }

  static class Pong extends Job {
    @Autowired Ping ping;
  }

  static class SelfInjected extends Job {
    @Autowired SelfInjected self;
  }

  @Test
  void scheduledBeansThatInjectEachOtherOrThemselvesAreLocked() {
    SCHEDULING
        .withBean(Ping.class)
        .withBean(Pong.class)
        .withBean(SelfInjected.class)
        .run(context ->
            assertThat(context.getBeansOfType(Job.class).values())
                .map(Job::ranLocked)
                .containsExactly(true, true, true));
  }

  static class Listener implements ApplicationListener<ContextRefreshedEvent> {
    @Autowired Listener self;
    private final List<Boolean> calls = new CopyOnWriteArrayList<>();

    @Override
    @Locked(key = "'job'")
    public void onApplicationEvent(ContextRefreshedEvent event) {
      calls.add(isLocked());
    }

    @EventListener(ContextRefreshedEvent.class)
    @Locked(key = "'job'")
    public void refreshed() {
      calls.add(isLocked());
    }

    public List<Boolean> calls() {
      return calls;
    }
  }

  @Test
  void listenersThatInjectThemselvesAreLockedAndCalledOnce() {
    SCHEDULING
        .withConfiguration(AutoConfigurations.of(AopAutoConfiguration.class))
        .withBean(Listener.class)
        .run(context ->
            assertThat(context.getBean(Listener.class).calls()).containsExactly(true, true));
  }

  /** Keeps the bean that it is shown, as the post-processor behind a message listener does. */
  static class Collector implements BeanPostProcessor {
    Job job;

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      if (bean instanceof Job found) {
        job = found;
      }
      return bean;
    }
  }

  @Test
  void anyOtherPostProcessorIsShownTheProxyToo() {
    IN_MEMORY
        .withAllowCircularReferences(true)
        .withBean(Collector.class)
        .withBean(SelfInjected.class)
        .run(context -> {
          Job job = context.getBean(Collector.class).job;
          job.run();
          assertThat(job.ranLocked()).isTrue();
        });
  }

  static class Unordered implements BeanPostProcessor {
    Unordered(Job job) {}
  }

  @ParameterizedTest
  @ValueSource(classes = {Job.class, SelfInjected.class})
  void aBeanThatALatePostProcessorNeedsIsLocked(Class<?> job) {
    SCHEDULING
        .withBean(Unordered.class)
        .withBean(job)
        .run(context -> assertThat(context.getBean(Job.class).ranLocked()).isTrue());
  }

  static class InOrder implements BeanPostProcessor, Ordered {
    InOrder(Job job) {}

    @Override
    public int getOrder() {
      return 0;
    }
  }

  static class First extends InOrder implements PriorityOrdered {
    First(Job job) {
      super(job);
    }
  }

  static class FactoryProcessor implements BeanFactoryPostProcessor {
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
      beans.getBean(Job.class);
    }
  }

  static class EarlyProcessors {
    @Bean
    static InOrder inOrder(Job job) {
      return new InOrder(job);
    }
  }

  static class FirstProcessors {
    @Bean
    static First first(Job job) {
      return new First(job);
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {EarlyProcessors.class, FirstProcessors.class, FactoryProcessor.class})
  void aBeanThatIsNeededBeforeProxiesCanBeMadeIsRefused(Class<?> processor) {
    assertRefused(SCHEDULING.withBean(processor).withBean(Job.class), "Job.run", "post-processor");
  }

  static class NeverProxied extends Job implements Advice {}

  @Test
  void aBeanThatSpringNeverProxiesIsRefused() {
    assertRefused(IN_MEMORY.withBean(NeverProxied.class), "Job.run", "no proxy");
    assertRefused(
        IN_MEMORY.withInitializer(
            context -> context.getBeanFactory().registerSingleton("job", new Job())),
        "Job.run",
        "no proxy");
  }

  @Test
  void aTestCanStillPutAMockInPlaceOfABean() {
    Job mock = new Job();
    BeanFactoryPostProcessor override = beans -> beans.registerSingleton("job", mock);
    IN_MEMORY
        .withBean("job", Job.class)
        .withBean(BeanFactoryPostProcessor.class, () -> override)
        .run(context -> assertThat(context.getBean(Job.class)).isSameAs(mock));
  }

  @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
  static class Scoped {
    @Locked(key = "'job'")
    public boolean run() {
      return isLocked();
    }
  }

  @Test
  void aBeanBehindAScopedProxyIsLocked() {
    IN_MEMORY
        .withUserConfiguration(Scoped.class)
        .run(context -> assertThat(context.getBean(Scoped.class).run()).isTrue());
  }

  static class Starts implements InitializingBean {
    @Override
    @Locked(key = "'job'")
    public void afterPropertiesSet() {}
  }

  static class Ends implements DisposableBean {
    @Override
    @Locked(key = "'job'")
    public void destroy() {}
  }

  static class Closes implements AutoCloseable {
    @Override
    @Locked(key = "'job'")
    public void close() {}
  }

  @Test
  void aLifeCycleMethodOfAnyKindIsRefused() {
    assertRefused(IN_MEMORY.withBean(Starts.class), "Starts.afterPropertiesSet", "life-cycle");
    assertRefused(IN_MEMORY.withBean(Ends.class), "Ends.destroy", "life-cycle");
    assertRefused(IN_MEMORY.withBean(Closes.class), "Closes.close", "life-cycle");
    assertRefused(
        IN_MEMORY.withBean(Job.class, Job::new, bean -> bean.setInitMethodName("run")),
        "Job.run",
        "life-cycle");
    assertRefused(
        IN_MEMORY.withBean(Job.class, Job::new, bean -> bean.setDestroyMethodName("run")),
        "Job.run",
        "life-cycle");
  }

  static class Inherits extends HiddenJob {}

  static class FinalJob {
    @Locked(key = "'job'")
    final void run() {}
  }

  static class JobFactory implements SmartFactoryBean<FinalJob> {
    @Override
    public FinalJob getObject() {
      return new FinalJob();
    }

    @Override
    public Class<?> getObjectType() {
      return FinalJob.class;
    }

    @Override
    public boolean isEagerInit() {
      return true;
    }
  }

  @Test
  void aMethodThatTheProxyCannotOverrideIsRefused() {
    assertRefused(IN_MEMORY.withBean(Inherits.class), "HiddenJob.run", "package-private");
    IN_MEMORY
        .withBean(JobFactory.class)
        .run(context ->
            assertThat(context)
                .getFailure()
                .hasStackTraceContaining("FinalJob.run cannot be used"));
  }

  private static void assertRefused(ApplicationContextRunner application, String... words) {
    application.run(context -> assertThat(context).getFailure().hasMessageContainingAll(words));
  }

  private static boolean isLocked() {
    try {
      return CurrentLease.get().isValid();
    } catch (IllegalStateException e) {
      return false;
    }
  }
}
