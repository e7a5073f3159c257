package dev.locktrial.trial.fault;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Link;
import dev.locktrial.testkit.Node;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.stage.Holder;
import dev.locktrial.trial.stage.Stage;
import dev.locktrial.trial.stage.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Faults that strike the servers under a parked holder. Each asks whether a second holder gets in
 * within the first one's term. The holder goes on before that term ends, since a lock that never
 * renews would otherwise be blamed here for what is only a slow holder.
 */
final class ServerScripts {
  static final String PRIMARY = "the primary";

  /** How long a lock that is free to grant may take to do so, on a busy machine. */
  static final Duration MARGIN = Duration.ofSeconds(2);

  /** Long enough for a client that waits for replicas to give up on them, and try again. */
  private static final Duration LAG = Duration.ofSeconds(8);

  private ServerScripts() {}

  /** The replicas have the holder's grant. */
  static void failOver(Stage stage, Blow blow) throws InterruptedException {
    Holder holder = stage.park(blow.pick(stage.workers()));
    awaitReplicas(stage);
    withinTerm(holder, blow, PRIMARY, stage.cluster()::failOver);
  }

  /** The replicas last saw the lock free. A lock may rightly grant nothing that they lack. */
  static void failOverLagging(Stage stage, Blow blow) throws InterruptedException {
    Cluster cluster = stage.cluster();
    stage.rest();
    awaitReplicas(stage);
    Node primary = cluster.primary();
    blow.named("replication-cut").hit("replication", cluster.replication()::cut);
    Optional<Holder> holder = stage.tryPark(blow.pick(stage.workers()), LAG);
    Runnable effect =
        () -> {
          cluster.failOver(primary);
          stage.resume();
        };
    if (holder.isPresent()) {
      withinTerm(holder.get(), blow, PRIMARY, effect);
    } else {
      blow.hit(PRIMARY, effect);
    }
  }

  static void restart(Stage stage, Blow blow) throws InterruptedException {
    onDecidingServer(stage, blow, ServerScripts::restart);
  }

  static void jumpClock(Stage stage, Blow blow) throws InterruptedException {
    onDecidingServer(
        stage,
        blow,
        node -> {
          if (node.moveExpiries(stage.term()) == 0) {
            blow.doesNotApply("the lock stores no expiry that a clock could move");
          }
        });
  }

  /** One worker sees only the old primary, and asks it while a holder is parked on the new one. */
  static void splitBrain(Stage stage, Blow blow) throws InterruptedException {
    Cluster cluster = stage.cluster();
    List<Worker> others = new ArrayList<>(stage.workers());
    Worker stranded = blow.pick(others);
    others.remove(stranded);
    stage.rest();
    awaitReplicas(stage);
    Node old = cluster.primary();
    List<Link> links = new ArrayList<>(List.of(stranded.route().toSentinels()));
    cluster.nodes().stream()
        .filter(node -> !node.equals(old))
        .forEach(node -> links.add(stranded.route().to(node)));
    others.forEach(worker -> links.add(worker.route().to(old)));
    blow.hit(
        PRIMARY,
        () -> {
          links.forEach(Link::cut);
          cluster.splitBrain();
        });

    Optional<Holder> holder = stage.tryPark(blow.pick(others), Faults.patience(stage.term()));
    if (holder.isPresent()) {
      long asked = System.nanoTime();
      stranded.buy();
      stage.await(stranded, Event.Wrote.class, asked, window(holder.get(), stage));
      holder.get().proceed();
    }
    blow.heal(() -> {
      cluster.heal();
      links.forEach(Link::heal);
    });
    stage.resume();
  }

  /**
   * Strikes the one server that the holder's grant depends on: the primary or, where the servers
   * are independent, the last of a bare quorum, which is all that the holder could reach.
   */
  private static void onDecidingServer(Stage stage, Blow blow, Consumer<Node> effect)
      throws InterruptedException {
    Cluster cluster = stage.cluster();
    Worker worker = blow.pick(stage.workers());
    List<Node> nodes = cluster.nodes();
    int quorum = cluster.canSplitBrain() ? nodes.size() : nodes.size() / 2 + 1;
    List<Link> beyondReach = nodes.stream().skip(quorum).map(worker.route()::to).toList();
    stage.rest();
    beyondReach.forEach(Link::cut);
    Holder holder = stage.park(worker);
    // Its other thread would take the lock's free parts, and keep them from the other workers.
    worker.rest();
    awaitReplicas(stage);
    Node node = cluster.canSplitBrain() ? cluster.primary() : nodes.get(quorum - 1);
    withinTerm(
        holder,
        blow,
        cluster.canSplitBrain() ? PRIMARY : name(stage, node),
        () -> {
          effect.accept(node);
          stage.workers().stream().filter(other -> !other.equals(worker)).forEach(Worker::buy);
        });
    beyondReach.forEach(Link::heal);
    stage.resume();
  }

  static void withinTerm(Holder holder, Blow blow, String target, Runnable effect)
      throws InterruptedException {
    CompletableFuture<Boolean> due = new CompletableFuture<>();
    // The effect may itself outlast a short term.
    due.thenRun(holder::proceed);
    try {
      blow.hit(
          target,
          holder,
          () -> {
            due.completeOnTimeout(
                true, window(holder, blow.stage()).toNanos(), TimeUnit.NANOSECONDS);
            effect.run();
          });
      holder.awaitSuccessor(window(holder, blow.stage()));
    } finally {
      due.cancel(false);
    }
    blow.heal(holder::proceed);
  }

  /** How much longer the holder can stay parked, and still be well within its first term. */
  static Duration window(Holder holder, Stage stage) {
    Duration quarter = stage.term().dividedBy(4);
    return stage.term().minus(quarter.compareTo(MARGIN) < 0 ? quarter : MARGIN).minus(holder.age());
  }

  /** With nothing broken, healing only waits for the servers to be in step. */
  static void awaitReplicas(Stage stage) {
    stage.cluster().heal();
  }

  static void restart(Node node) {
    node.kill();
    node.start();
  }

  static String name(Stage stage, Node node) {
    return "server " + (stage.cluster().nodes().indexOf(node) + 1);
  }
}
