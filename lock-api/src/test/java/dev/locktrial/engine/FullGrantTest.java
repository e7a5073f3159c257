package dev.locktrial.engine;

import static dev.locktrial.spi.Request.Operation.QUEUE;

import dev.locktrial.DistributedLock;
import dev.locktrial.spi.Reply;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** One lease too many would have the token of the next grant, which may be a writer's. */
class FullGrantTest {
  private static final Duration LONG = Duration.ofHours(1);

  @Test
  void aReaderThatComesJustAsAFullGrantArrivesMakesAClaimOfItsOwn() throws InterruptedException {
    for (int round = 0; round < 300; round++) {
      FakeClock clock = new FakeClock();
      ScriptedStore store = new ScriptedStore();
      DistributedLock read = Engines.on(store, clock, Runnable::run).readWriteLock("a").read();
      for (int i = 0; i < Grant.MOST_LEASES; i++) {
        read.acquireAsync(LONG);
      }
      AtomicBoolean running = new AtomicBoolean();
      AtomicBoolean arriving = new AtomicBoolean();
      Thread late =
          Thread.ofPlatform()
              .start(() -> {
                running.set(true);
                spinUntil(arriving::get);
                read.acquireAsync(LONG);
              });
      spinUntil(running::get);
      long headStart = round % 40 * 500L;
      // The next timer is the grant's renewal, which is set under the queue's monitor.
      clock.beforeNextTimer(() -> {
        arriving.set(true);
        long start = System.nanoTime();
        spinUntil(() -> System.nanoTime() - start >= headStart);
      });

      store.expect(QUEUE).answer(new Reply.Granted(1));
      late.join();

      store.expect(QUEUE);
    }
  }

  /** A thread that blocked would wake too late for the race. */
  private static void spinUntil(BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      Thread.onSpinWait();
    }
  }
}
