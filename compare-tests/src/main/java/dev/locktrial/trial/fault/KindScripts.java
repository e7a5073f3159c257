package dev.locktrial.trial.fault;

import dev.locktrial.trial.driver.ParkedHolder;
import dev.locktrial.trial.driver.RunningCell;
import dev.locktrial.trial.driver.Worker;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.subject.TrialKind;
import java.time.Duration;
import java.util.List;

/** Changes a fault so that it puts another kind of lock to the test. */
public final class KindScripts {
  /** The faults that every kind can be put through. */
  public static final List<Fault> FAULTS =
      List.of(Faults.NONE, Faults.HOLDER_CRASH, Faults.HOLDER_PAUSE);

  private static final int QUEUES = 4;

  /** Far longer than a request takes to reach the store, and well within a worker's wait. */
  private static final Duration TIME_TO_QUEUE = Duration.ofMillis(300);

  private KindScripts() {}

  /** Throws {@link IllegalArgumentException} if the fault means nothing for the kind. */
  public static Fault adapt(Fault fault, TrialKind kind) {
    if ((kind == TrialKind.SEMAPHORE || kind == TrialKind.LATCH) && !FAULTS.contains(fault)) {
      throw new IllegalArgumentException(
          "--kind %s takes only the faults none, holder-crash and holder-pause"
              .formatted(kind.label()));
    }
    return switch (kind) {
      case FAIR ->
          fault.withScript((running, context) -> {
            queueUp(running, context);
            fault.script().run(running, context);
          });
      case SEMAPHORE ->
          fault.withScript((running, context) -> breakPermitHolder(fault, running, context));
      case LATCH -> fault.withScript((running, context) -> runLatches(fault, running, context));
      default -> fault;
    };
  }

  /**
   * Parks a holder until the other workers have queued. It then asks again, and a fair lock must
   * serve it last.
   */
  private static void queueUp(RunningCell running, FaultContext context)
      throws InterruptedException {
    for (int i = 0; i < QUEUES; i++) {
      ParkedHolder holder = context.parkAny();
      Thread.sleep(TIME_TO_QUEUE.dividedBy(10));
      long askedBy = System.nanoTime();
      Thread.sleep(TIME_TO_QUEUE);
      running.record(new Event.Queued(System.nanoTime(), Event.TRIAL, askedBy));
      holder.proceed();
      running.awaitTurns();
    }
  }

  /**
   * Sales go on under the other permit, so no event shows that this one is back. The script waits
   * for a term instead.
   */
  private static void breakPermitHolder(Fault fault, RunningCell running, FaultContext context)
      throws InterruptedException {
    if (fault.planned()) {
      Worker worker = running.workers().get(1);
      ParkedHolder holder = running.park(worker);
      boolean kills = fault.equals(Faults.HOLDER_CRASH);
      context.inject(worker.name(), holder, kills ? worker::kill : worker::pause);
      outlastTerm(running);
      if (!kills) {
        context.heal(worker::resume);
        holder.proceed();
      }
    }
  }

  /**
   * A new store's sit-out keeps a latch closed, which would hide one that opens too early. So a
   * first latch, with no fault, waits for the sit-out to end.
   */
  private static void runLatches(Fault fault, RunningCell running, FaultContext context)
      throws InterruptedException {
    runLatch(running.item() + ".first", Faults.NONE, running, context);
    runLatch(running.item(), fault, running, context);
  }

  /**
   * Every worker waits for the latch, and each arrives in turn. The fault hits the last one before
   * it arrives.
   */
  private static void runLatch(String latch, Fault fault, RunningCell running, FaultContext context)
      throws InterruptedException {
    int count = running.workers().size();
    Duration patience = running.patience();
    long begun = System.nanoTime();
    running.workers().forEach(worker -> worker.awaitLatch(latch, count));
    for (Worker worker : running.workers().subList(0, count - 1)) {
      worker.arrive(latch, count);
      running.await(worker, Event.Arrived.class, begun, patience);
    }
    Worker last = running.workers().get(count - 1);
    if (fault.equals(Faults.HOLDER_CRASH)) {
      context.inject(last.name(), last::kill);
      outlastTerm(running);
      running.replaceKilled();
      last = running.workers().get(count - 1);
      last.awaitLatch(latch, count);
    } else if (fault.equals(Faults.HOLDER_PAUSE)) {
      context.inject(last.name(), last::pause);
      outlastTerm(running);
      context.heal(last::resume);
    } else {
      Thread.sleep(TIME_TO_QUEUE);
    }
    last.arrive(latch, count);
    for (Worker worker : running.workers()) {
      running.await(worker, Event.Opened.class, begun, patience);
    }
  }

  private static void outlastTerm(RunningCell running) throws InterruptedException {
    Thread.sleep(running.term().plus(ServerScripts.MARGIN));
  }
}
