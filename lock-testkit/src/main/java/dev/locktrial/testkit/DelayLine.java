package dev.locktrial.testkit;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Makes writes late, in order. Like distance, it does not hold one up behind another. */
final class DelayLine {
  private final long delay;
  private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

  DelayLine(Duration delay) {
    this.delay = delay.toNanos();
  }

  void pass(Runnable write) {
    if (delay == 0) {
      write.run();
      return;
    }
    long due = System.nanoTime() + delay;
    last =
        last.thenRunAsync(
            () -> {
              for (long left; (left = due - System.nanoTime()) > 0; ) {
                LockSupport.parkNanos(left);
              }
              write.run();
            },
            Relay.THREADS);
  }

  void drain() {
    last.join();
  }
}
