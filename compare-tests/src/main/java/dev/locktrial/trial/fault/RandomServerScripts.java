package dev.locktrial.trial.fault;

import static dev.locktrial.trial.fault.ServerScripts.MARGIN;
import static dev.locktrial.trial.fault.ServerScripts.PRIMARY;
import static dev.locktrial.trial.fault.ServerScripts.name;
import static dev.locktrial.trial.fault.ServerScripts.restart;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Link;
import dev.locktrial.testkit.Node;
import dev.locktrial.trial.driver.ParkedHolder;
import dev.locktrial.trial.driver.RunningCell;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The soak's faults on the servers, which are injected in full traffic. A fault under a parked
 * holder shows whether the store forgets a grant. One with no parked holder shows how soon grants
 * resume.
 */
final class RandomServerScripts {
  private static final Duration LAG = Duration.ofMillis(300);

  private RandomServerScripts() {}

  static void failOverUnderHolder(RunningCell running, FaultContext context)
      throws InterruptedException {
    underParkedHolder(context.parkAny(), context, PRIMARY, running.cluster()::failOver);
  }

  static void restartUnderHolder(RunningCell running, FaultContext context)
      throws InterruptedException {
    Node primary = running.cluster().primary();
    underParkedHolder(context.parkAny(), context, PRIMARY, () -> restart(primary));
  }

  static void splitBrainUnderHolder(RunningCell running, FaultContext context)
      throws InterruptedException {
    underParkedHolder(context.parkAny(), context, PRIMARY, running.cluster()::splitBrain);
    running.cluster().heal();
  }

  /** Fails over while replication lags. If the lock grants even then, its holder is parked. */
  static void failOverLagging(RunningCell running, FaultContext context)
      throws InterruptedException {
    Cluster cluster = running.cluster();
    context.named("replication-lag").inject("replication", cluster.replication()::blackHole);
    Optional<ParkedHolder> holder = running.tryPark(context.pick(running.workers()), LAG);
    if (holder.isPresent()) {
      underParkedHolder(holder.get(), context, PRIMARY, cluster::failOver);
    } else {
      context.inject(PRIMARY, cluster::failOver);
    }
  }

  static void failOver(RunningCell running, FaultContext context) {
    context.inject(PRIMARY, running.cluster()::failOver);
  }

  static void restartAny(RunningCell running, FaultContext context) {
    Node node = context.pick(running.cluster().nodes());
    context.inject(name(running, node), () -> restart(node));
  }

  static void pauseAny(RunningCell running, FaultContext context) throws InterruptedException {
    Node node = context.pick(running.cluster().nodes());
    context.injectForAboutATerm(name(running, node), node::pause, node::resume);
  }

  /** Cuts one server off from every worker, and not from its peers. */
  static void partitionAny(RunningCell running, FaultContext context) throws InterruptedException {
    Node node = context.pick(running.cluster().nodes());
    List<Link> links = running.workers().stream().map(worker -> worker.route().to(node)).toList();
    context.injectForAboutATerm(
        name(running, node), () -> links.forEach(Link::blackHole), () -> links.forEach(Link::heal));
  }

  /**
   * Injects a fault, and keeps the holder parked until a successor has sold. If the holder has
   * heard of no loss after a whole term, the lock survived and no successor is expected.
   */
  static void underParkedHolder(
      ParkedHolder holder, FaultContext context, String target, Runnable effect)
      throws InterruptedException {
    Duration term = context.running().term();
    context.inject(target, holder, effect);
    if (!holder.awaitSuccessor(term.plus(MARGIN)) && holder.knowsOfLoss()) {
      holder.awaitSuccessor(context.running().patience());
    }
    context.heal(holder::proceed);
  }
}
