package dev.locktrial.trial.fault;

import dev.locktrial.testkit.Route;
import dev.locktrial.trial.driver.ParkedHolder;
import dev.locktrial.trial.driver.RunningCell;
import dev.locktrial.trial.driver.Worker;
import dev.locktrial.trial.history.Event;
import java.time.Duration;
import java.util.List;

/** Faults on one worker: a parked holder, or any worker at any moment. */
final class WorkerScripts {
  private WorkerScripts() {}

  static void crashHolder(RunningCell running, FaultContext context) throws InterruptedException {
    ParkedHolder holder = running.park(context.pick(killable(running)));
    context.inject(holder.worker().name(), holder, holder.worker()::kill);
  }

  static void pauseHolder(RunningCell running, FaultContext context) throws InterruptedException {
    Worker worker = context.pick(running.workers());
    ParkedHolder holder = running.park(worker);
    context.inject(worker.name(), holder, worker::pause);
    holder.awaitSuccessor(Faults.patience(running.term()));
    context.heal(worker::resume);
    holder.proceed();
  }

  /** The stock stays within reach, so only the fence can stop the holder's write. */
  static void partitionHolder(RunningCell running, FaultContext context)
      throws InterruptedException {
    Worker worker = context.pick(running.workers());
    ParkedHolder holder = running.park(worker);
    Route route = worker.route();
    // The script does not wait for the proxy to hold bytes back, since a lock that never
    // renews sends none.
    context.inject(worker.name(), holder, route::blackHole);
    holder.awaitSuccessor(Faults.patience(running.term()));
    context.heal(route::heal);
    holder.proceed();
  }

  /** Nothing is broken and the holder is only slow, so a lock that renews itself stays held. */
  static void slowHolder(RunningCell running, FaultContext context) throws InterruptedException {
    Worker worker = context.pick(running.workers());
    ParkedHolder holder = running.park(worker);
    context.inject(worker.name(), holder, () -> {});
    holder.awaitSuccessor(running.term().multipliedBy(2).plus(ServerScripts.MARGIN));
    context.heal(holder::proceed);
  }

  /** The holder gives up on its write and releases. The write arrives after a successor's. */
  static void delayWrite(RunningCell running, FaultContext context) throws InterruptedException {
    Worker worker = context.pick(running.workers());
    ParkedHolder holder = running.park(worker);
    Route route = worker.stockRoute();
    // The worker's second thread would take the lock and then block on the stock too.
    worker.rest();
    long injected = System.nanoTime();
    context.inject(
        worker.name(),
        holder,
        () -> {
          route.blackHole();
          holder.proceed();
          route.awaitHeldBytes();
        });
    Duration patience = Faults.patience(running.term());
    running.await(worker, Event.Resting.class, injected, patience);
    // After one sale, the late write would set the count that is there already. Two make
    // it visible.
    running.awaitSale(patience);
    running.awaitSale(patience);
    // A write that lands between another holder's read and write would be overwritten unseen.
    running.rest();
    running.awaitStockChange(() -> context.heal(route::heal), patience);
    running.resume();
  }

  static void crashAnywhere(RunningCell running, FaultContext context) {
    Worker worker = context.pick(killable(running));
    context.inject(worker.name(), worker::kill);
  }

  static void pauseAnywhere(RunningCell running, FaultContext context) throws InterruptedException {
    Worker worker = context.pick(running.workers());
    context.inject(worker.name(), worker::pause);
    sleepAboutATerm(running, context);
    context.heal(worker::resume);
  }

  static void partitionAnywhere(RunningCell running, FaultContext context)
      throws InterruptedException {
    Worker worker = context.pick(running.workers());
    context.inject(worker.name(), worker.route()::blackHole);
    sleepAboutATerm(running, context);
    context.heal(worker.route()::heal);
  }

  /** Sleeps for 0.1 to 1.5 terms, so that a lease sometimes survives and sometimes runs out. */
  static void sleepAboutATerm(RunningCell running, FaultContext context)
      throws InterruptedException {
    Duration tenth = running.term().dividedBy(10);
    context.sleepBetween(tenth, tenth.multipliedBy(15));
  }

  /**
   * The first worker is never killed or dismissed, so that a soak watches one heap from start to
   * end.
   */
  static List<Worker> killable(RunningCell running) {
    return running.workers().subList(1, running.workers().size());
  }
}
