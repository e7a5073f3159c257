package dev.locktrial.testkit.proxy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Delays each write by the same time, in order. The delays overlap, as on a long network path. */
final class DelayedWriter {
  private final long delay;
  private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

  DelayedWriter(Duration delay) {
    this.delay = delay.toNanos();
  }

  void submit(Runnable write) {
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
            ProxiedConnection.THREADS);
  }

  void drain() {
    last.join();
  }
}
