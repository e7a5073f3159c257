package dev.locktrial.trial.fault;

import static dev.locktrial.trial.fault.ServerScripts.MARGIN;
import static dev.locktrial.trial.fault.ServerScripts.PRIMARY;
import static dev.locktrial.trial.fault.ServerScripts.name;
import static dev.locktrial.trial.fault.ServerScripts.restart;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Link;
import dev.locktrial.testkit.Node;
import dev.locktrial.trial.stage.Holder;
import dev.locktrial.trial.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The soak's faults on the servers, which strike in full traffic. With a holder parked across it, a
 * fault shows whether a grant is forgotten. With none, it shows how soon grants resume.
 */
final class RandomServerScripts {
  private static final Duration LAG = Duration.ofMillis(300);

  private RandomServerScripts() {}

  static void failOverUnderHolder(Stage stage, Blow blow) throws InterruptedException {
    across(stage.park(blow.pick(stage.workers())), blow, PRIMARY, stage.cluster()::failOver);
  }

  static void restartUnderHolder(Stage stage, Blow blow) throws InterruptedException {
    Node primary = stage.cluster().primary();
    across(stage.park(blow.pick(stage.workers())), blow, PRIMARY, () -> restart(primary));
  }

  static void splitBrainUnderHolder(Stage stage, Blow blow) throws InterruptedException {
    across(stage.park(blow.pick(stage.workers())), blow, PRIMARY, stage.cluster()::splitBrain);
    stage.cluster().heal();
  }

  /** Parks a holder whose grant no replica has, if the lock makes such a grant. */
  static void failOverLagging(Stage stage, Blow blow) throws InterruptedException {
    Cluster cluster = stage.cluster();
    blow.named("replication-lag").hit("replication", cluster.replication()::blackHole);
    Optional<Holder> holder = stage.tryPark(blow.pick(stage.workers()), LAG);
    if (holder.isPresent()) {
      across(holder.get(), blow, PRIMARY, cluster::failOver);
    } else {
      blow.hit(PRIMARY, cluster::failOver);
    }
  }

  static void failOver(Stage stage, Blow blow) {
    blow.hit(PRIMARY, stage.cluster()::failOver);
  }

  static void restartAny(Stage stage, Blow blow) {
    Node node = blow.pick(stage.cluster().nodes());
    blow.hit(name(stage, node), () -> restart(node));
  }

  static void pauseAny(Stage stage, Blow blow) throws InterruptedException {
    Node node = blow.pick(stage.cluster().nodes());
    blow.hit(name(stage, node), node::pause);
    WorkerScripts.lingerAroundTheTerm(stage, blow);
    blow.heal(node::resume);
  }

  /** Cuts one server off from every worker, and not from its peers. */
  static void partitionAny(Stage stage, Blow blow) throws InterruptedException {
    Node node = blow.pick(stage.cluster().nodes());
    List<Link> links = stage.workers().stream().map(worker -> worker.route().to(node)).toList();
    blow.hit(name(stage, node), () -> links.forEach(Link::blackHole));
    WorkerScripts.lingerAroundTheTerm(stage, blow);
    blow.heal(() -> links.forEach(Link::heal));
  }

  /**
   * Keeps the holder from writing until a successor has sold, or there clearly is none: the holder
   * has not been told of a loss, although its old grant and any sit-out have had time to run out.
   */
  static void across(Holder holder, Blow blow, String target, Runnable effect)
      throws InterruptedException {
    Duration term = blow.stage().term();
    blow.hit(target, holder, effect);
    if (!holder.awaitSuccessor(term.plus(MARGIN)) && holder.knowsOfLoss()) {
      holder.awaitSuccessor(Faults.patience(term));
    }
    blow.heal(holder::proceed);
  }
}
