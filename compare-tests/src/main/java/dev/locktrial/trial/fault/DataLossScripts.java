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
 * worker creates any tables that its lock needs. It also remembers nothing of the old servers,
 * which matters on ZooKeeper: that refuses a client which has seen newer data.
 */
final class DataLossScripts {
  private static final String TARGET = "the store";

  /** Injects a fault under a parked holder, and decides when that holder goes on. */
  @FunctionalInterface
  private interface Timing {
    void run(ParkedHolder holder, FaultContext context, String target, Runnable effect)
        throws InterruptedException;
  }

  private DataLossScripts() {}

  static void replace(RunningCell running, FaultContext context) throws InterruptedException {
    // The workers rest during this wait, because their sales would only make the history
    // longer.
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

  /** The backup is taken while the lock is free, so the verdict cannot depend on who held it. */
  static void restore(RunningCell running, FaultContext context) throws InterruptedException {
    running.rest();
    ServerScripts.awaitReplicas(running);
    Backup backup = running.cluster().backUp();
    running.resume();
    running.awaitTurns();
    underHolder(running, context, backup::restore, ServerScripts::withinTerm);
  }

  /** The backup is taken in full traffic, so the restore brings back old holders and waiters. */
  static void restoreInTraffic(RunningCell running, FaultContext context)
      throws InterruptedException {
    CompletableFuture<Backup> backup = new CompletableFuture<>();
    context.named("backup").inject(TARGET, () -> backup.complete(running.cluster().backUp()));
    running.awaitTurns();
    context.sleepAboutATerm();
    underHolder(running, context, backup.join()::restore, RandomServerScripts::underParkedHolder);
  }

  private static void replaceUnderHolder(RunningCell running, FaultContext context, Timing timing)
      throws InterruptedException {
    // The old servers are stopped only afterwards, because that would use up part of the
    // holder's term.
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

  /**
   * How long the replacement runs before it is used. A lock that trusts a server's uptime then sees
   * no reason to sit out.
   */
  private static Duration uptime(RunningCell running) {
    return running.term().plus(MARGIN);
  }
}
