package dev.locktrial.trial.fault;

import static dev.locktrial.trial.fault.ServerScripts.MARGIN;

import dev.locktrial.testkit.Backup;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.trial.stage.Holder;
import dev.locktrial.trial.stage.Stage;
import dev.locktrial.trial.stage.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Faults after which no server knows of the parked holder's grant.
 *
 * <p>One worker stops beforehand and a new one connects afterwards, as in a rolling update. The new
 * one creates whatever tables its lock needs. It also remembers nothing of the old servers, so it
 * gets in where a running client is turned away, as ZooKeeper's is for having seen newer data.
 */
final class DataLossScripts {
  private static final String TARGET = "the store";

  /** Sets off an effect under a parked holder, and decides when that holder goes on. */
  @FunctionalInterface
  private interface Timing {
    void strike(Holder holder, Blow blow, String target, Runnable effect)
        throws InterruptedException;
  }

  private DataLossScripts() {}

  static void replace(Stage stage, Blow blow) throws InterruptedException {
    // Selling for a whole term would only make the history longer.
    stage.rest();
    stage.lockServers().awaitReplacement(uptime(stage));
    stage.resume();
    replaceUnderHolder(stage, blow, ServerScripts::withinTerm);
  }

  static void replaceInTraffic(Stage stage, Blow blow) throws InterruptedException {
    stage.lockServers().awaitReplacement(uptime(stage));
    replaceUnderHolder(stage, blow, RandomServerScripts::across);
  }

  /**
   * The backup has the lock free, so that a verdict does not depend on whom it happened to catch.
   */
  static void restore(Stage stage, Blow blow) throws InterruptedException {
    stage.rest();
    ServerScripts.awaitReplicas(stage);
    Backup backup = stage.cluster().backUp();
    stage.resume();
    stage.awaitTurns(Faults.patience(stage.term()));
    underHolder(stage, blow, backup::restore, ServerScripts::withinTerm);
  }

  /** The backup has whoever held or waited at that moment, and the restore brings them back. */
  static void restoreInTraffic(Stage stage, Blow blow) throws InterruptedException {
    CompletableFuture<Backup> backup = new CompletableFuture<>();
    blow.named("backup").hit(TARGET, () -> backup.complete(stage.cluster().backUp()));
    stage.awaitTurns(Faults.patience(stage.term()));
    WorkerScripts.lingerAroundTheTerm(stage, blow);
    underHolder(stage, blow, backup.join()::restore, RandomServerScripts::across);
  }

  private static void replaceUnderHolder(Stage stage, Blow blow, Timing timing)
      throws InterruptedException {
    // Stopping the old servers takes time, which would be taken from the holder's term.
    try (Cluster old = stage.cluster()) {
      underHolder(stage, blow, stage.lockServers()::replace, timing);
    }
  }

  private static void underHolder(Stage stage, Blow blow, Runnable effect, Timing timing)
      throws InterruptedException {
    Worker leaving = blow.pick(WorkerScripts.mortal(stage));
    List<Worker> staying = new ArrayList<>(stage.workers());
    staying.remove(leaving);
    stage.dismiss(leaving);
    timing.strike(
        stage.park(blow.pick(staying)),
        blow,
        TARGET,
        () -> {
          effect.run();
          stage.hireInPlaceOf(leaving).buy();
        });
  }

  /** So long that a lock which trusts a server's uptime sees no reason to wait. */
  private static Duration uptime(Stage stage) {
    return stage.term().plus(MARGIN);
  }
}
