package dev.locktrial.trial.worker;

import dev.locktrial.LockException;
import dev.locktrial.LockService;
import dev.locktrial.trial.history.Event;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Carries out a worker's orders about latches, each on a thread of its own until it succeeds. */
record LatchCalls(
    String worker, LockService service, Consumer<Event> report, BooleanSupplier leaving) {
  private static final Duration WAIT = Duration.ofSeconds(1);
  private static final Duration REST_AFTER_FAILURE = Duration.ofMillis(50);

  void arrive(Order.Arrive order) {
    report.accept(new Event.Arriving(System.nanoTime(), worker, order.latch(), order.count()));
    persist(() -> {
      service.latch(order.latch(), order.count()).countDown();
      report.accept(new Event.Arrived(System.nanoTime(), worker, order.latch()));
      return true;
    });
  }

  void await(Order.Await order) {
    persist(() -> {
      boolean open = service.latch(order.latch(), order.count()).await(WAIT);
      if (open) {
        report.accept(new Event.Opened(System.nanoTime(), worker, order.latch(), order.count()));
      }
      return open;
    });
  }

  private void persist(BooleanSupplier step) {
    new Thread(
            () -> {
              for (boolean done = false; !done && !leaving.getAsBoolean(); ) {
                try {
                  done = step.getAsBoolean();
                } catch (LockException e) {
                  if (!leaving.getAsBoolean()) {
                    report.accept(new Event.Failed(System.nanoTime(), worker, e.toString()));
                    LockSupport.parkNanos(REST_AFTER_FAILURE.toNanos());
                  }
                }
              }
            },
            "latch")
        .start();
  }
}
