package dev.locktrial.trial.worker;

import dev.locktrial.LockException;
import dev.locktrial.LockService;
import dev.locktrial.trial.history.Event;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Carries out instructions about latches. Each runs on a thread of its own, and is repeated until
 * it succeeds.
 */
record LatchCalls(
    String worker, LockService service, Consumer<Event> report, BooleanSupplier leaving) {
  private static final Duration WAIT = Duration.ofSeconds(1);
  private static final Duration REST_AFTER_FAILURE = Duration.ofMillis(50);

  void arrive(Instruction.Arrive instruction) {
    report.accept(
        new Event.Arriving(System.nanoTime(), worker, instruction.latch(), instruction.count()));
    repeatUntilDone(() -> {
      service.latch(instruction.latch(), instruction.count()).countDown();
      report.accept(new Event.Arrived(System.nanoTime(), worker, instruction.latch()));
      return true;
    });
  }

  void await(Instruction.Await instruction) {
    repeatUntilDone(() -> {
      boolean open = service.latch(instruction.latch(), instruction.count()).await(WAIT);
      if (open) {
        report.accept(
            new Event.Opened(System.nanoTime(), worker, instruction.latch(), instruction.count()));
      }
      return open;
    });
  }

  private void repeatUntilDone(BooleanSupplier step) {
    Thread.ofPlatform()
        .name("latch")
        .start(() -> {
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
        });
  }
}
