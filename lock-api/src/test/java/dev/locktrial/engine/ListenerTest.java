package dev.locktrial.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.DistributedLock;
import dev.locktrial.LockListener;
import dev.locktrial.LockService;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ListenerTest {
  private final List<String> heard = new CopyOnWriteArrayList<>();

  @AutoClose
  private final LockService locks =
      LockService.builder("memory:")
          .listener(
              new LockListener() {
                @Override
                public void held(String name, Duration time) {
                  throw new AssertionError("A listener's fault");
                }
              })
          .listener(
              new LockListener() {
                @Override
                public void waited(String name, Duration time, Ending ending) {
                  heard.add(name + " " + ending);
                }

                @Override
                public void held(String name, Duration time) {
                  heard.add(name + " held");
                }

                @Override
                public void lost(String name) {
                  heard.add(name + " lost");
                }
              })
          .build();

  @Test
  void eachWaitAndHoldIsHeardOnceWhateverAnotherListenerDoes() {
    DistributedLock lock = locks.mutex("a");
    lock.withLock(
        Duration.ZERO,
        outer ->
            lock.withLock(
                Duration.ZERO,
                inner -> {
                  assertThat(lock.tryAcquire(Duration.ZERO)).isEmpty();
                  return lock.acquireAsync(Duration.ofMinutes(1)).cancel(false);
                }));
    locks.latch("gate", 1).countDown();
    assertThat(locks.latch("gate", 1).await(Duration.ZERO)).isTrue();
    lock.acquire(Duration.ZERO);
    locks.close();

    assertThat(heard)
        .containsExactly(
            "a ACQUIRED", "a TIMEOUT", "a CANCELLED", "a held", "a ACQUIRED", "a held", "a lost");
  }
}
