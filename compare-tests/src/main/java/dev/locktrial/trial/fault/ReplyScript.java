package dev.locktrial.trial.fault;

import dev.locktrial.testkit.Route;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.stage.Holder;
import dev.locktrial.trial.stage.Stage;
import dev.locktrial.trial.stage.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The reply to a request for a free lock goes astray twice: it is very late, and then lost. */
final class ReplyScript implements Fault.Script {
  @Override
  public void run(Stage stage, Blow blow) throws InterruptedException {
    List<Worker> others = new ArrayList<>(stage.workers());
    Worker asker = blow.pick(others);
    others.remove(asker);
    deliverLate(stage, blow.named("reply-late"), asker, blow.pick(others));
    if (stage.awaitTurns(Faults.patience(stage.term()))) {
      lose(stage, blow, asker);
    }
  }

  /** The reply arrives when its grant has run out and a successor is parked. */
  private static void deliverLate(Stage stage, Blow blow, Worker asker, Worker successor)
      throws InterruptedException {
    holdReply(stage, blow, asker);
    Optional<Holder> holder = stage.tryPark(successor, stage.term().plus(ServerScripts.MARGIN));
    long delivered = System.nanoTime();
    blow.heal(asker.route()::heal);
    if (holder.isPresent()) {
      stage.await(
          asker, Event.Releasing.class, delivered, ServerScripts.window(holder.get(), stage));
      holder.get().proceed();
    }
    stage.resume();
  }

  private static void lose(Stage stage, Blow blow, Worker asker) throws InterruptedException {
    holdReply(stage, blow, asker);
    asker.route().cut();
    blow.heal(asker.route()::heal);
    stage.resume();
  }

  private static void holdReply(Stage stage, Blow blow, Worker asker) throws InterruptedException {
    Route route = asker.route();
    stage.rest();
    blow.hit(
        asker.name(),
        () -> {
          route.holdReplies();
          asker.buy();
          route.awaitHeldBytes();
        });
    // The first bytes held may only answer a ping, and nothing tells those from a grant.
    Thread.sleep(stage.term().dividedBy(8).toMillis());
  }
}
