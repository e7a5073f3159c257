package dev.locktrial.trial.fault;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Link;
import dev.locktrial.testkit.Node;
import dev.locktrial.trial.driver.ParkedHolder;
import dev.locktrial.trial.driver.RunningCell;
import dev.locktrial.trial.driver.Worker;
import dev.locktrial.trial.history.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Faults on the servers, under a parked holder. Each tests whether a second holder gets in within
 * the first one's term. The holder goes on before that term ends: otherwise a lock that never
 * renews would fail here only because its holder was slow.
 */
final class ServerScripts {
  static final String PRIMARY = "the primary";

  /** How long a lock that is free to grant may take to do so, on a busy machine. */
  static final Duration MARGIN = Duration.ofSeconds(2);

  /** Long enough for a client that waits for replicas to give up on them, and try again. */
  private static final Duration LAG = Duration.ofSeconds(8);

  private ServerScripts() {}

  /** Kills the primary once the replicas have the holder's grant. */
  static void failOver(RunningCell running, FaultContext context) throws InterruptedException {
    ParkedHolder holder = context.parkAny();
    awaitReplicas(running);
    withinTerm(holder, context, PRIMARY, running.cluster()::failOver);
  }

  /**
   * Cuts replication while the lock is free, asks for the lock, and kills the primary. A correct
   * lock may grant nothing while replication is cut.
   */
  static void failOverLagging(RunningCell running, FaultContext context)
      throws InterruptedException {
    Cluster cluster = running.cluster();
    running.rest();
    awaitReplicas(running);
    Node primary = cluster.primary();
    context.named("replication-cut").inject("replication", cluster.replication()::cut);
    Optional<ParkedHolder> holder = running.tryPark(context.pick(running.workers()), LAG);
    Runnable effect =
        () -> {
          cluster.failOver(primary);
          running.resume();
        };
    if (holder.isPresent()) {
      withinTerm(holder.get(), context, PRIMARY, effect);
    } else {
      context.inject(PRIMARY, effect);
    }
  }

  static void restart(RunningCell running, FaultContext context) throws InterruptedException {
    onDecidingServer(running, context, ServerScripts::restart);
  }

  static void jumpClock(RunningCell running, FaultContext context) throws InterruptedException {
    onDecidingServer(
        running,
        context,
        node -> {
          if (node.moveExpiries(running.term()) == 0) {
            context.doesNotApply("the lock stores no expiry that a clock could move");
          }
        });
  }

  /** One worker sees only the old primary, and asks it while a holder is parked on the new one. */
  static void splitBrain(RunningCell running, FaultContext context) throws InterruptedException {
    Cluster cluster = running.cluster();
    List<Worker> others = new ArrayList<>(running.workers());
    Worker stranded = context.pick(others);
    others.remove(stranded);
    running.rest();
    awaitReplicas(running);
    Node old = cluster.primary();
    List<Link> links = new ArrayList<>(List.of(stranded.route().toSentinels()));
    cluster.nodes().stream()
        .filter(node -> !node.equals(old))
        .forEach(node -> links.add(stranded.route().to(node)));
    others.forEach(worker -> links.add(worker.route().to(old)));
    context.inject(
        PRIMARY,
        () -> {
          links.forEach(Link::cut);
          cluster.splitBrain();
        });

    Optional<ParkedHolder> holder = running.tryPark(context.pick(others), running.patience());
    if (holder.isPresent()) {
      long asked = System.nanoTime();
      stranded.buy();
      running.await(stranded, Event.Wrote.class, asked, window(holder.get(), running));
      holder.get().proceed();
    }
    context.heal(() -> {
      cluster.heal();
      links.forEach(Link::heal);
    });
    running.resume();
  }

  /**
   * Breaks the one server that the holder's grant depends on. That is the primary, if there is one.
   * Among independent servers, the holder is allowed to reach only a bare quorum, and the last of
   * those is broken.
   */
  private static void onDecidingServer(
      RunningCell running, FaultContext context, Consumer<Node> effect)
      throws InterruptedException {
    Cluster cluster = running.cluster();
    Worker worker = context.pick(running.workers());
    List<Node> nodes = cluster.nodes();
    int quorum = cluster.canSplitBrain() ? nodes.size() : nodes.size() / 2 + 1;
    List<Link> beyondReach = nodes.stream().skip(quorum).map(worker.route()::to).toList();
    running.rest();
    beyondReach.forEach(Link::cut);
    ParkedHolder holder = running.park(worker);
    // The worker's second thread would take the lock on any server that lost it, and so
    // keep the other workers out.
    worker.rest();
    awaitReplicas(running);
    Node node = cluster.canSplitBrain() ? cluster.primary() : nodes.get(quorum - 1);
    withinTerm(
        holder,
        context,
        cluster.canSplitBrain() ? PRIMARY : name(running, node),
        () -> {
          effect.accept(node);
          running.workers().stream().filter(other -> !other.equals(worker)).forEach(Worker::buy);
        });
    beyondReach.forEach(Link::heal);
    running.resume();
  }

  static void withinTerm(ParkedHolder holder, FaultContext context, String target, Runnable effect)
      throws InterruptedException {
    CompletableFuture<Boolean> due = new CompletableFuture<>();
    // A timer lets the holder go on, because the effect itself may take longer than a
    // short term.
    due.thenRun(holder::proceed);
    try {
      context.inject(
          target,
          holder,
          () -> {
            due.completeOnTimeout(
                true, window(holder, context.running()).toNanos(), TimeUnit.NANOSECONDS);
            effect.run();
          });
      holder.awaitSuccessor(window(holder, context.running()));
    } finally {
      due.cancel(false);
    }
    context.heal(holder::proceed);
  }

  /** How much longer the holder can stay parked, and still be well within its first term. */
  static Duration window(ParkedHolder holder, RunningCell running) {
    Duration quarter = running.term().dividedBy(4);
    return running
        .term()
        .minus(quarter.compareTo(MARGIN) < 0 ? quarter : MARGIN)
        .minus(holder.age());
  }

  /** When nothing is broken, {@code heal} only waits for the replicas to catch up. */
  static void awaitReplicas(RunningCell running) {
    running.cluster().heal();
  }

  static void restart(Node node) {
    node.kill();
    node.start();
  }

  static String name(RunningCell running, Node node) {
    return "server " + (running.cluster().nodes().indexOf(node) + 1);
  }
}
