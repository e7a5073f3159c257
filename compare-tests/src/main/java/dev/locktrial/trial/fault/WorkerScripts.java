package dev.locktrial.trial.fault;

import dev.locktrial.testkit.Route;
import dev.locktrial.trial.driver.ParkedHolder;
import dev.locktrial.trial.driver.RunningCell;
import dev.locktrial.trial.driver.Worker;
import dev.locktrial.trial.history.Event;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Faults on one worker: a parked holder, or any worker at any moment. */
final class WorkerScripts {
  private WorkerScripts() {}

  static void crashHolder(RunningCell running, FaultContext context) throws InterruptedException {
    ParkedHolder holder = running.park(context.pick(killable(running)));
    context.inject(holder.worker().name(), holder, holder.worker()::kill);
  }

  static void pauseHolder(RunningCell running, FaultContext context) throws InterruptedException {
    untilSuccessorSells(context, Worker::pause, Worker::resume);
  }

  /** The stock stays within reach, so only the fence can stop the holder's write. */
  static void partitionHolder(RunningCell running, FaultContext context)
      throws InterruptedException {
    // It does not wait for bytes to be held back, since a lock that never renews sends none.
    untilSuccessorSells(
        context, worker -> worker.route().blackHole(), worker -> worker.route().heal());
  }

  private static void untilSuccessorSells(
      FaultContext context, Consumer<Worker> effect, Consumer<Worker> repair)
      throws InterruptedException {
    ParkedHolder holder = context.parkAny();
    context.inject(holder.worker().name(), holder, () -> effect.accept(holder.worker()));
    holder.awaitSuccessor(context.running().patience());
    context.heal(() -> repair.accept(holder.worker()));
    holder.proceed();
  }

  /** Nothing is broken and the holder is only slow, so a lock that renews itself stays held. */
  static void slowHolder(RunningCell running, FaultContext context) throws InterruptedException {
    ParkedHolder holder = context.parkAny();
    Worker worker = holder.worker();
    context.inject(worker.name(), holder, () -> {});
    holder.awaitSuccessor(running.term().multipliedBy(2).plus(ServerScripts.MARGIN));
    context.heal(holder::proceed);
  }

  /** The holder gives up on its write and releases. The write arrives after a successor's. */
  static void delayWrite(RunningCell running, FaultContext context) throws InterruptedException {
    ParkedHolder holder = context.parkAny();
    Worker worker = holder.worker();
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
    Duration patience = running.patience();
    running.await(worker, Event.Resting.class, injected, patience);
    // After one sale, the late write would set the count that is there already. Two make
    // it visible.
    running.awaitSale();
    running.awaitSale();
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
    context.injectForAboutATerm(worker.name(), worker::pause, worker::resume);
  }

  static void partitionAnywhere(RunningCell running, FaultContext context)
      throws InterruptedException {
    Worker worker = context.pick(running.workers());
    context.injectForAboutATerm(worker.name(), worker.route()::blackHole, worker.route()::heal);
  }

  /** The first worker is never ended, so that a soak can watch one heap from start to end. */
  static List<Worker> killable(RunningCell running) {
    return running.workers().subList(1, running.workers().size());
  }
}
