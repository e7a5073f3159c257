package dev.locktrial.trial.fault;

import static dev.locktrial.trial.fault.ServerScripts.MARGIN;

import dev.locktrial.testkit.Backup;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.trial.driver.ParkedHolder;
import dev.locktrial.trial.driver.RunningCell;
import dev.locktrial.trial.driver.Worker;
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
    void run(ParkedHolder holder, FaultContext context, String target, Runnable effect)
        throws InterruptedException;
  }

  private DataLossScripts() {}

  static void replace(RunningCell running, FaultContext context) throws InterruptedException {
    // Selling for a whole term would only make the history longer.
    running.rest();
    running.lockServers().awaitReplacement(uptime(running));
    running.resume();
    replaceUnderHolder(running, context, ServerScripts::withinTerm);
  }

  static void replaceInTraffic(RunningCell running, FaultContext context)
      throws InterruptedException {
    running.lockServers().awaitReplacement(uptime(running));
    replaceUnderHolder(running, context, RandomServerScripts::underParkedHolder);
  }

  /**
   * The backup has the lock free, so that a verdict does not depend on whom it happened to catch.
   */
  static void restore(RunningCell running, FaultContext context) throws InterruptedException {
    running.rest();
    ServerScripts.awaitReplicas(running);
    Backup backup = running.cluster().backUp();
    running.resume();
    running.awaitTurns(Faults.patience(running.term()));
    underHolder(running, context, backup::restore, ServerScripts::withinTerm);
  }

  /** The backup has whoever held or waited at that moment, and the restore brings them back. */
  static void restoreInTraffic(RunningCell running, FaultContext context)
      throws InterruptedException {
    CompletableFuture<Backup> backup = new CompletableFuture<>();
    context.named("backup").inject(TARGET, () -> backup.complete(running.cluster().backUp()));
    running.awaitTurns(Faults.patience(running.term()));
    WorkerScripts.sleepAboutATerm(running, context);
    underHolder(running, context, backup.join()::restore, RandomServerScripts::underParkedHolder);
  }

  private static void replaceUnderHolder(RunningCell running, FaultContext context, Timing timing)
      throws InterruptedException {
    // Stopping the old servers takes time, which would be taken from the holder's term.
    try (Cluster old = running.cluster()) {
      underHolder(running, context, running.lockServers()::replace, timing);
    }
  }

  private static void underHolder(
      RunningCell running, FaultContext context, Runnable effect, Timing timing)
      throws InterruptedException {
    Worker leaving = context.pick(WorkerScripts.killable(running));
    List<Worker> staying = new ArrayList<>(running.workers());
    staying.remove(leaving);
    running.dismiss(leaving);
    timing.run(
        running.park(context.pick(staying)),
        context,
        TARGET,
        () -> {
          effect.run();
          running.startInPlaceOf(leaving).buy();
        });
  }

  /** So long that a lock which trusts a server's uptime sees no reason to wait. */
  private static Duration uptime(RunningCell running) {
    return running.term().plus(MARGIN);
  }
}
