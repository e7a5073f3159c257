package dev.locktrial.spring;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.queue;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** An application shuts down while a job runs, and another instance wants the job's lock. */
@Tag("servers")
class ShutdownTest {
  @AutoClose private static final Cluster REDIS = Clusters.redis();
  private static final String URL = REDIS.url() + "?sitOut=0s";
  @AutoClose private static final LockService OTHER_INSTANCE = LockService.connect(URL);

  private static final ApplicationContextRunner APPLICATION =
      Contexts.BARE
          .withPropertyValues("locktrial.url=" + URL, "locktrial.services.jobs.url=" + URL)
          .withBean(Jobs.class);

  private final String name = newName();
  private final CompletableFuture<Void> started = new CompletableFuture<>();
  private final CompletableFuture<Void> mayEnd = new CompletableFuture<>();

  static class Jobs {
    @Locked(key = "#name")
    public void run(String name, Runnable work) {
      work.run();
    }

    @Locked(key = "#name", service = "jobs")
    public void runOnNamedService(String name, Runnable work) {
      work.run();
    }

    @Locked(key = "#name", service = "own")
    @Async
    public Future<Void> runAsync(String name, Runnable work) {
      work.run();
      return CompletableFuture.completedFuture(null);
    }

    @Locked(key = "#name")
    public CompletableFuture<Void> future(String name, CompletableFuture<Void> work) {
      return work;
    }

    @Locked(key = "#name")
    public Mono<Void> mono(String name, Runnable work) {
      return Mono.<Void>fromRunnable(work).subscribeOn(Schedulers.boundedElastic());
    }
  }

  @EnableScheduling
  @EnableAsync
  static class Tasks {}

  enum Use {
    LOCKED,
    NAMED_SERVICE,
    ASYNC_ON_OWN_SERVICE_BEAN,
    MONO,
    WITH_LOCK,
    ACQUIRE,
    TRY_ACQUIRE,
    ACQUIRE_ASYNC,
    REGISTRY
  }

  @ParameterizedTest
  @EnumSource
  void aJobThatOutlivesTheContextKeepsItsLockUntilItEnds(Use use) {
    application()
        .withUserConfiguration(Tasks.class)
        .run(context -> {
          LockService locks =
              context.getBean(
                  use == Use.NAMED_SERVICE
                      ? "jobsLockService"
                      : use == Use.ASYNC_ON_OWN_SERVICE_BEAN ? "own" : "lockService",
                  LockService.class);
          Future<Boolean> job = inBackground(() -> runJob(use, context));
          result(started);
          context.close();

          assertThat(isFree(OTHER_INSTANCE, name)).isFalse();
          mayEnd.complete(null);
          assertThat(result(job)).isTrue();
          eventually().until(() -> isFree(OTHER_INSTANCE, name) && isClosed(locks));
        });
  }

  @Test
  void soDoesAFutureThatTheClosingThreadStarted() {
    application()
        .run(context -> {
          Future<Void> job = context.getBean(Jobs.class).future(name, mayEnd);
          context.close();

          assertThat(isFree(OTHER_INSTANCE, name)).isFalse();
          mayEnd.complete(null);
          result(job);
          assertThat(isFree(OTHER_INSTANCE, name)).isTrue();
        });
  }

  @ParameterizedTest
  @ValueSource(classes = {ThreadPoolTaskScheduler.class, ThreadPoolTaskExecutor.class})
  void aPoolThatWaitsForItsTasksFinishesThemUnderTheirLocks(
      Class<? extends ExecutorConfigurationSupport> type) throws Exception {
    ExecutorConfigurationSupport pool = type.getConstructor().newInstance();
    pool.setWaitForTasksToCompleteOnShutdown(true);
    pool.setAwaitTerminationMillis(PATIENCE.toMillis());
    application()
        .withBean("pool", ExecutorConfigurationSupport.class, () -> pool)
        .run(context -> assertFinishesUnderItsLock(context, (Executor) pool));
  }

  @Test
  void soDoesASchedulerWithAThreadForEachTask() {
    SimpleAsyncTaskScheduler scheduler = new SimpleAsyncTaskScheduler();
    scheduler.setTaskTerminationTimeout(PATIENCE.toMillis());
    application()
        .withBean("pool", SimpleAsyncTaskScheduler.class, () -> scheduler)
        .run(context -> assertFinishesUnderItsLock(context, scheduler));
  }

  @ParameterizedTest
  @ValueSource(strings = {"taskScheduler", "applicationTaskExecutor"})
  void soDoBootsOwnPools(String pool) {
    application()
        .withUserConfiguration(Tasks.class)
        .withConfiguration(
            AutoConfigurations.of(
                TaskExecutionAutoConfiguration.class, TaskSchedulingAutoConfiguration.class))
        .withPropertyValues(
            "spring.task.execution.shutdown.await-termination=true",
            "spring.task.execution.shutdown.await-termination-period=30s",
            "spring.task.scheduling.shutdown.await-termination=true",
            "spring.task.scheduling.shutdown.await-termination-period=30s")
        .run(context -> assertFinishesUnderItsLock(context, context.getBean(pool, Executor.class)));
  }

  static class Flusher implements DisposableBean {
    Runnable flush;

    @Override
    public void destroy() {
      flush.run();
    }
  }

  @Test
  void aBeanCanStillTakeALockWhileItIsDestroyed() {
    CompletableFuture<Boolean> free = new CompletableFuture<>();
    application()
        .withBean(Flusher.class)
        .run(context -> {
          Jobs jobs = context.getBean(Jobs.class);
          context.getBean(Flusher.class).flush =
              () -> jobs.run(name, () -> free.complete(isFree(OTHER_INSTANCE, name)));
        });

    assertThat(free).isCompletedWithValue(false);
  }

  @Test
  void withNoLeaseOpenTheServiceClosesWithTheContextAndFailsItsWaiters() {
    application()
        .run(context -> {
          LockService locks = context.getBean(LockService.class);
          try (Lease held = take(OTHER_INSTANCE, name)) {
            assertThat(locks.mutex(name).asLock().tryLock()).isFalse();
            assertThatThrownBy(locks.mutex(name).asLock()::unlock)
                .isInstanceOf(IllegalMonitorStateException.class);
            Lease expired =
                locks
                    .expiringSemaphore(name, 1, Duration.ofMillis(1))
                    .acquireAsync(PATIENCE)
                    .join();
            CompletableFuture<Lease> waiter = queue(locks, name);
            assertThat(expired.isValid()).isFalse();
            context.close();

            assertThat(isClosed(locks)).isTrue();
            assertThatThrownBy(waiter::join).hasCauseInstanceOf(LockUnavailableException.class);
          }
        });
  }

  private static ApplicationContextRunner application() {
    return APPLICATION.withBean("own", LockService.class, () -> LockService.connect(URL));
  }

  private void assertFinishesUnderItsLock(ConfigurableApplicationContext context, Executor pool) {
    Jobs jobs = context.getBean(Jobs.class);
    LockService locks = context.getBean(LockService.class);
    Future<Void> job = CompletableFuture.runAsync(() -> jobs.run(name, this::work), pool);
    result(started);
    Thread closer = new Thread(context::close);
    closer.start();
    try {
      eventually().until(() -> isWaitingForTasks(closer));
      assertThat(isFree(OTHER_INSTANCE, name)).isFalse();
    } finally {
      mayEnd.complete(null);
    }

    result(job);
    eventually().until(() -> !closer.isAlive());
    assertThat(isFree(OTHER_INSTANCE, name)).isTrue();
    assertThat(isClosed(locks)).isTrue();
  }

  private static boolean isWaitingForTasks(Thread closer) {
    return Arrays.toString(closer.getStackTrace())
        .matches(".*(awaitTerminationIfNecessary|SimpleAsyncTaskExecutor.close).*");
  }

  private boolean runJob(Use use, ApplicationContext context) throws Exception {
    Jobs jobs = context.getBean(Jobs.class);
    LockService locks = context.getBean(LockService.class);
    switch (use) {
      case LOCKED -> jobs.run(name, this::work);
      case NAMED_SERVICE -> jobs.runOnNamedService(name, this::work);
      case ASYNC_ON_OWN_SERVICE_BEAN -> jobs.runAsync(name, this::work).get();
      case MONO -> jobs.mono(name, this::work).block();
      case WITH_LOCK -> locks.multiLock(name, newName()).withLock(PATIENCE, lease -> work());
      case ACQUIRE -> workUnder(locks.fairMutex(name).acquire(PATIENCE));
      case TRY_ACQUIRE -> workUnder(locks.mutex(name).tryAcquire(PATIENCE).orElseThrow());
      case ACQUIRE_ASYNC -> workUnder(locks.mutex(name).acquireAsync(PATIENCE).get());
      case REGISTRY ->
          new LocktrialLockRegistry(locks)
              .executeLocked(
                  name,
                  () -> {
                    work();
                  });
    }
    return true;
  }

  private void workUnder(Lease lease) {
    try (lease) {
      work();
    }
  }

  /** Goes on when it is interrupted, as blocking I/O does. */
  private Void work() {
    started.complete(null);
    return mayEnd.join();
  }

  private static boolean isClosed(LockService locks) {
    try {
      return !isFree(locks, newName());
    } catch (LockUnavailableException e) {
      return true;
    }
  }
}
