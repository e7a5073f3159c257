package dev.locktrial.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LockException;
import dev.locktrial.LockService;
import dev.locktrial.memory.MemoryBackend;
import dev.locktrial.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every step of the engine reads the clock or sets a timer, so each of those throws in turn. */
class ErrorTest {
  private static final Duration LONG = Duration.ofDays(1);

  private final FakeClock clock = new FakeClock();
  private final AtomicInteger callsUntilError = new AtomicInteger();

  static Stream<Named<Function<LockService, DistributedLock>>> kinds() {
    return Stream.of(
        Named.of("mutex", locks -> locks.mutex("a")),
        Named.of("fair mutex", locks -> locks.fairMutex("a")),
        Named.of("multi-lock", locks -> locks.multiLock("a", "b")),
        Named.of("read lock", locks -> locks.readWriteLock("a").read()),
        Named.of("semaphore", locks -> locks.semaphore("a", 2)));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  @Execution(ExecutionMode.CONCURRENT)
  void afterAnErrorAtAnyStepEveryWaitEndsAndTheLockIsFree(
      Function<LockService, DistributedLock> kind) {
    int step = 1;
    while (meetsAnErrorAt(step, kind)) {
      step++;
    }
    assertThat(step).isGreaterThan(20);
  }

  private boolean meetsAnErrorAt(int step, Function<LockService, DistributedLock> kind) {
    Engine engine = Engines.on(new MemoryBackend(), new FailingClock());
    try (engine) {
      DistributedLock lock = kind.apply(engine);
      List<CompletableFuture<Lease>> waits = new ArrayList<>();
      callsUntilError.set(step);
      // On another thread, since it may have to wait for a repair.
      passTimeUntilDone(
          engine,
          CompletableFuture.runAsync(() -> survive(() -> lock.withLock(LONG, Lease::isValid))),
          step);
      for (int i = 0; i < 3; i++) {
        survive(() -> waits.add(lock.acquireAsync(LONG)));
      }
      passSeconds(engine, 4);
      closeOnceGranted(engine, waits, step);
      boolean met = callsUntilError.getAndSet(0) <= 0;

      for (DistributedLock whole :
          List.of(engine.multiLock("a", "b"), engine.readWriteLock("a").write())) {
        CompletableFuture<Lease> lease = whole.acquireAsync(LONG);
        closeOnceGranted(engine, List.of(lease), step);
        assertThat(lease).isCompleted();
      }
      // Another count is refused for as long as any permit is held.
      passSeconds(engine, 30);
      engine.semaphore("a", 1).acquire(Duration.ZERO).close();
      return met;
    }
  }

  private void closeOnceGranted(Engine engine, List<CompletableFuture<Lease>> waits, int step) {
    CompletableFuture<?> closed =
        CompletableFuture.allOf(
            waits.stream()
                .map(wait -> wait.thenAccept(lease -> survive(lease::close)))
                .toArray(CompletableFuture<?>[]::new));
    passTimeUntilDone(engine, closed, step);
  }

  /** Time passes only once there has been an error, whose repair may need it. */
  private void passTimeUntilDone(Engine engine, CompletableFuture<?> work, int step) {
    await("the waits after an error at step " + step)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .until(() -> {
          passSeconds(engine, callsUntilError.get() <= 0 ? 1 : 0);
          return work.isDone();
        });
  }

  /** Does what the service's timer thread does. */
  private void passSeconds(Engine engine, int seconds) {
    for (int i = 0; i < seconds; i++) {
      clock.advance(1000);
      survive(engine::repair);
    }
  }

  private static void survive(Runnable call) {
    try {
      call.run();
    } catch (OutOfMemoryError | LockException expected) {
      // The caller or thread that meets the error may fail. The others must not.
    }
  }

  private final class FailingClock implements Scheduler {
    @Override
    public long now() {
      failIfDue();
      return clock.now();
    }

    @Override
    public Timer at(long time, Runnable task) {
      failIfDue();
      return clock.at(time, () -> survive(task));
    }

    private void failIfDue() {
      if (callsUntilError.decrementAndGet() == 0) {
        throw new OutOfMemoryError("planted");
      }
    }
  }
}
