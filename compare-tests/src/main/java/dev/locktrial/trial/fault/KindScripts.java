package dev.locktrial.trial.fault;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.stage.Holder;
import dev.locktrial.trial.stage.Stage;
import dev.locktrial.trial.stage.Worker;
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
          fault.withScript((stage, blow) -> {
            queueUp(stage, blow);
            fault.script().run(stage, blow);
          });
      case SEMAPHORE -> fault.withScript((stage, blow) -> strikePermit(fault, stage, blow));
      case LATCH -> fault.withScript((stage, blow) -> playLatches(fault, stage, blow));
      default -> fault;
    };
  }

  /** Holds the lock until the others have queued. The holder then asks again, and must be last. */
  private static void queueUp(Stage stage, Blow blow) throws InterruptedException {
    for (int i = 0; i < QUEUES; i++) {
      Holder holder = stage.park(blow.pick(stage.workers()));
      Thread.sleep(TIME_TO_QUEUE.dividedBy(10).toMillis());
      long askedBy = System.nanoTime();
      Thread.sleep(TIME_TO_QUEUE.toMillis());
      stage.record(new Event.Queued(System.nanoTime(), Event.TRIAL, askedBy));
      holder.proceed();
      stage.awaitTurns(Faults.patience(stage.term()));
    }
  }

  /** The other permit stays in use, so only time tells that the struck one should be back. */
  private static void strikePermit(Fault fault, Stage stage, Blow blow)
      throws InterruptedException {
    if (fault.planned()) {
      Worker worker = stage.workers().get(1);
      Holder holder = stage.park(worker);
      boolean kills = fault.equals(Faults.HOLDER_CRASH);
      blow.hit(worker.name(), holder, kills ? worker::kill : worker::pause);
      outlastTerm(stage);
      if (!kills) {
        blow.heal(worker::resume);
        holder.proceed();
      }
    }
  }

  /** The first latch only outlasts a new store's sit-out, which would hide an early opening. */
  private static void playLatches(Fault fault, Stage stage, Blow blow) throws InterruptedException {
    playLatch(stage.item() + ".first", Faults.NONE, stage, blow);
    playLatch(stage.item(), fault, stage, blow);
  }

  /** Everyone waits, and each arrives in turn. The last is struck before it can. */
  private static void playLatch(String latch, Fault fault, Stage stage, Blow blow)
      throws InterruptedException {
    int count = stage.workers().size();
    Duration patience = Faults.patience(stage.term());
    long begun = System.nanoTime();
    stage.workers().forEach(worker -> worker.awaitLatch(latch, count));
    for (Worker worker : stage.workers().subList(0, count - 1)) {
      worker.arrive(latch, count);
      stage.await(worker, Event.Arrived.class, begun, patience);
    }
    Worker last = stage.workers().get(count - 1);
    if (fault.equals(Faults.HOLDER_CRASH)) {
      blow.hit(last.name(), last::kill);
      outlastTerm(stage);
      stage.replaceKilled();
      last = stage.workers().get(count - 1);
      last.awaitLatch(latch, count);
    } else if (fault.equals(Faults.HOLDER_PAUSE)) {
      blow.hit(last.name(), last::pause);
      outlastTerm(stage);
      blow.heal(last::resume);
    } else {
      Thread.sleep(TIME_TO_QUEUE.toMillis());
    }
    last.arrive(latch, count);
    for (Worker worker : stage.workers()) {
      stage.await(worker, Event.Opened.class, begun, patience);
    }
  }

  private static void outlastTerm(Stage stage) throws InterruptedException {
    Thread.sleep(stage.term().plus(ServerScripts.MARGIN).toMillis());
  }
}
