package dev.locktrial.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** These run on the real clock, which is what tells the pools that a callback is blocked. */
class CallbackTest {
  private static final int BLOCKERS = 40;

  @Test
  void blockedCompletionsDoNotHoldUpTheNextOne() {
    CompletableFuture<Void> unblock = new CompletableFuture<>();
    AtomicInteger running = new AtomicInteger();
    try (LockService locks = LockService.connect("memory:")) {
      for (int i = 0; i < BLOCKERS; i++) {
        DistributedLock lock = locks.mutex("lock-" + i);
        Lease held = lock.acquire(Duration.ZERO);
        lock.acquireAsync(Duration.ofMinutes(1))
            .thenRun(() -> {
              running.incrementAndGet();
              unblock.join();
            });
        held.close();
      }
      await().until(() -> running.get() == BLOCKERS);
      assertThat(locks.mutex("free").acquireAsync(Duration.ZERO))
          .succeedsWithin(Duration.ofSeconds(5));
      unblock.complete(null);
    }
  }
}
