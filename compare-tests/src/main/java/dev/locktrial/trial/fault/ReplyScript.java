package dev.locktrial.trial.fault;

import dev.locktrial.testkit.Route;
import dev.locktrial.trial.driver.ParkedHolder;
import dev.locktrial.trial.driver.RunningCell;
import dev.locktrial.trial.driver.Worker;
import dev.locktrial.trial.history.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Breaks the reply to a request for a free lock twice: first it is very late, and then lost. */
final class ReplyScript implements Fault.Script {
  @Override
  public void run(RunningCell running, FaultContext context) throws InterruptedException {
    List<Worker> others = new ArrayList<>(running.workers());
    Worker asker = context.pick(others);
    others.remove(asker);
    deliverLate(running, context.named("reply-late"), asker, context.pick(others));
    if (running.awaitTurns()) {
      lose(running, context, asker);
    }
  }

  /** The reply arrives when its grant has run out and a successor is parked. */
  private static void deliverLate(
      RunningCell running, FaultContext context, Worker asker, Worker successor)
      throws InterruptedException {
    holdReply(running, context, asker);
    Optional<ParkedHolder> holder =
        running.tryPark(successor, running.term().plus(ServerScripts.MARGIN));
    long delivered = System.nanoTime();
    context.heal(asker.route()::heal);
    if (holder.isPresent()) {
      running.await(
          asker, Event.Releasing.class, delivered, ServerScripts.window(holder.get(), running));
      holder.get().proceed();
    }
    running.resume();
  }

  private static void lose(RunningCell running, FaultContext context, Worker asker)
      throws InterruptedException {
    holdReply(running, context, asker);
    asker.route().cut();
    context.heal(asker.route()::heal);
    running.resume();
  }

  private static void holdReply(RunningCell running, FaultContext context, Worker asker)
      throws InterruptedException {
    Route route = asker.route();
    running.rest();
    context.inject(
        asker.name(),
        () -> {
          route.holdReplies();
          asker.buy();
          route.awaitHeldBytes();
        });
    // The first bytes held back may only answer a ping, and the proxy cannot tell. The
    // pause gives the request for the lock time to reach the store too.
    Thread.sleep(running.term().dividedBy(8));
  }
}
