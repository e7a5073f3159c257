package dev.locktrial.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockInterruptedException;
import dev.locktrial.LockService;
import dev.locktrial.memory.MemoryBackend;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ThreadUseTest {
  private static final Duration NOW = Duration.ZERO;

  private final FakeClock clock = new FakeClock();

  @AutoClose private final LockService locks = Engines.on(new MemoryBackend(), clock);

  private final DistributedLock lock = locks.mutex("phone");

  @Test
  void withLockPassesOnACheckedExceptionAndReleases() {
    assertThatThrownBy(() ->
            lock.withLock(
                NOW,
                lease -> {
                  throw new IOException("disk full");
                }))
        .isInstanceOf(IOException.class);
    assertThat(lock.tryAcquire(NOW)).isPresent();
  }

  @Test
  void reentryAfterALossIsRefused() {
    assertThatThrownBy(() ->
            lock.withLock(
                NOW,
                outer -> {
                  clock.pause(10_000);
                  return lock.withLock(
                      NOW,
                      inner -> {
                        throw new AssertionError("entered without a lock");
                      });
                }))
        .isInstanceOf(LeaseLostException.class);
    assertThat(lock.withLock(NOW, Lease::isValid).booleanValue()).isTrue();
  }

  @Test
  void anInterruptedAcquireKeepsTheFlagAndTakesNothing() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> lock.acquire(NOW)).isInstanceOf(LockInterruptedException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(lock.tryAcquire(NOW)).isPresent();
  }

  @Test
  void lockOutlastsAnInterruptAndUnlockKeepsTheFlag() throws Exception {
    Lease holder = lock.acquire(NOW);
    Lock view = lock.asLock();
    FutureTask<Boolean> flagAfterUnlock =
        new FutureTask<>(() -> {
          view.lock();
          try {
            assertThat(holder.isValid()).isFalse();
          } finally {
            view.unlock();
          }
          return Thread.interrupted();
        });
    Thread waiter = new Thread(flagAfterUnlock);
    waiter.start();
    await().until(() -> waiter.getState() == Thread.State.WAITING);
    waiter.interrupt();
    holder.close();
    assertThat(flagAfterUnlock.get()).isTrue();
  }

  @Test
  void aWaitMayBeEndlessButNotNegative() {
    lock.acquire(ChronoUnit.FOREVER.getDuration()).close();
    assertThatThrownBy(() -> lock.acquire(Duration.ofMillis(-1))).hasMessageContaining("negative");
  }

  @Test
  void anEmptyOrOverlongNameIsRefused() {
    assertThatThrownBy(() -> locks.mutex("")).hasMessageContaining("from 1 to 4096");
    assertThatThrownBy(() -> locks.mutex("x".repeat(4097))).hasMessageContaining("not 4097");
  }
}
