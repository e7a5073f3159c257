package dev.locktrial.trial.fault;

import dev.locktrial.testkit.Route;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.stage.Holder;
import dev.locktrial.trial.stage.Stage;
import dev.locktrial.trial.stage.Worker;
import java.time.Duration;
import java.util.List;

/** Faults that strike one worker: a parked holder, or any worker at any moment. */
final class WorkerScripts {
  private WorkerScripts() {}

  static void crashHolder(Stage stage, Blow blow) throws InterruptedException {
    Holder holder = stage.park(blow.pick(mortal(stage)));
    blow.hit(holder.worker().name(), holder, holder.worker()::kill);
  }

  static void pauseHolder(Stage stage, Blow blow) throws InterruptedException {
    Worker worker = blow.pick(stage.workers());
    Holder holder = stage.park(worker);
    blow.hit(worker.name(), holder, worker::pause);
    holder.awaitSuccessor(Faults.patience(stage.term()));
    blow.heal(worker::resume);
    holder.proceed();
  }

  /** The stock stays within reach, so only the fence can stop the holder's write. */
  static void partitionHolder(Stage stage, Blow blow) throws InterruptedException {
    Worker worker = blow.pick(stage.workers());
    Holder holder = stage.park(worker);
    Route route = worker.route();
    // Not confirmed by bytes kept back, since a lock that never renews sends none.
    blow.hit(worker.name(), holder, route::blackHole);
    holder.awaitSuccessor(Faults.patience(stage.term()));
    blow.heal(route::heal);
    holder.proceed();
  }

  /** Its process and its links are sound, so a lock that renews itself keeps the holder. */
  static void slowHolder(Stage stage, Blow blow) throws InterruptedException {
    Worker worker = blow.pick(stage.workers());
    Holder holder = stage.park(worker);
    blow.hit(worker.name(), holder, () -> {});
    holder.awaitSuccessor(stage.term().multipliedBy(2).plus(ServerScripts.MARGIN));
    blow.heal(holder::proceed);
  }

  /** The holder gives up on its write and releases. The write arrives after a successor's. */
  static void delayWrite(Stage stage, Blow blow) throws InterruptedException {
    Worker worker = blow.pick(stage.workers());
    Holder holder = stage.park(worker);
    Route route = worker.stockRoute();
    // Its other thread would only take the lock and then wait for the stock too.
    worker.rest();
    long struck = System.nanoTime();
    blow.hit(
        worker.name(),
        holder,
        () -> {
          route.blackHole();
          holder.proceed();
          route.awaitHeldBytes();
        });
    Duration patience = Faults.patience(stage.term());
    stage.await(worker, Event.Resting.class, struck, patience);
    // One sale would leave just the count that the late write sets.
    stage.awaitSale(patience);
    stage.awaitSale(patience);
    // A write that lands between another holder's read and write would be overwritten unseen.
    stage.rest();
    stage.awaitStockChange(() -> blow.heal(route::heal), patience);
    stage.resume();
  }

  static void crashAnywhere(Stage stage, Blow blow) {
    Worker worker = blow.pick(mortal(stage));
    blow.hit(worker.name(), worker::kill);
  }

  static void pauseAnywhere(Stage stage, Blow blow) throws InterruptedException {
    Worker worker = blow.pick(stage.workers());
    blow.hit(worker.name(), worker::pause);
    lingerAroundTheTerm(stage, blow);
    blow.heal(worker::resume);
  }

  static void partitionAnywhere(Stage stage, Blow blow) throws InterruptedException {
    Worker worker = blow.pick(stage.workers());
    blow.hit(worker.name(), worker.route()::blackHole);
    lingerAroundTheTerm(stage, blow);
    blow.heal(worker.route()::heal);
  }

  /** Sometimes too short for a lease to end, and sometimes long enough. */
  static void lingerAroundTheTerm(Stage stage, Blow blow) throws InterruptedException {
    Duration tenth = stage.term().dividedBy(10);
    blow.linger(tenth, tenth.multipliedBy(15));
  }

  /**
   * The first worker is never killed or dismissed, so that a soak watches one heap from start to
   * end.
   */
  static List<Worker> mortal(Stage stage) {
    return stage.workers().subList(1, stage.workers().size());
  }
}
