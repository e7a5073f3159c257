package dev.locktrial.trial.fault;

import static dev.locktrial.Hazard.FAILOVER;
import static dev.locktrial.Hazard.HOLDER_CRASH;
import static dev.locktrial.Hazard.HOLDER_PAUSE;
import static dev.locktrial.Hazard.LOST_REPLY;
import static dev.locktrial.Hazard.PARTITION;
import static dev.locktrial.Hazard.REPLACEMENT;
import static dev.locktrial.Hazard.RESTART;
import static dev.locktrial.Hazard.RESTORE;
import static dev.locktrial.Hazard.SPLIT_BRAIN;
import static dev.locktrial.trial.fault.Prerequisite.NOTHING;
import static dev.locktrial.trial.fault.Prerequisite.PEERS;
import static dev.locktrial.trial.fault.Prerequisite.SERVERS;
import static dev.locktrial.trial.fault.Prerequisite.SPARE_SERVER;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.trial.driver.RunningCell;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Injects faults in shuffled rounds, with selling between them, until the time is up. It uses only
 * faults that the lock declares that it survives. A seed fixes their order, targets and lengths,
 * but not what the workers are doing at that moment.
 */
record Soak(Duration duration) implements Fault.Script {
  private static final Duration SHORTEST_GAP = Duration.ofSeconds(3);
  private static final Duration LONGEST_GAP = Duration.ofSeconds(7);

  /** A restarted or paused primary may be replaced meanwhile, so those count as failovers too. */
  private static final List<Fault> CANDIDATES =
      List.of(
          Faults.HOLDER_CRASH,
          Faults.HOLDER_PAUSE,
          Faults.HOLDER_PARTITION,
          Fault.of("worker-crash", NOTHING, WorkerScripts::crashAnywhere, HOLDER_CRASH),
          Fault.of("worker-pause", NOTHING, WorkerScripts::pauseAnywhere, HOLDER_PAUSE),
          Fault.of(
              "worker-partition", SERVERS, WorkerScripts::partitionAnywhere, PARTITION, LOST_REPLY),
          Fault.of(
              "server-partition",
              SERVERS,
              RandomServerScripts::partitionAny,
              PARTITION,
              LOST_REPLY),
          Fault.of("server-pause", SERVERS, RandomServerScripts::pauseAny, LOST_REPLY, FAILOVER),
          Fault.of("server-restart", SERVERS, RandomServerScripts::restartAny, RESTART, FAILOVER),
          Fault.of(
              "restart-under-holder",
              SERVERS,
              RandomServerScripts::restartUnderHolder,
              RESTART,
              FAILOVER),
          Fault.of("failover", SPARE_SERVER, RandomServerScripts::failOver, FAILOVER),
          Fault.of(
              "failover-under-holder",
              SPARE_SERVER,
              RandomServerScripts::failOverUnderHolder,
              FAILOVER),
          Fault.of("lagging-failover", PEERS, RandomServerScripts::failOverLagging, FAILOVER),
          Fault.of(
              "split-brain",
              PEERS,
              RandomServerScripts::splitBrainUnderHolder,
              SPLIT_BRAIN,
              FAILOVER),
          Fault.of("server-replaced", SERVERS, DataLossScripts::replaceInTraffic, REPLACEMENT),
          Fault.of("restore", SERVERS, DataLossScripts::restoreInTraffic, RESTORE));

  @Override
  public void run(RunningCell running, FaultContext context) throws InterruptedException {
    List<Fault> faults = new ArrayList<>(CANDIDATES);
    faults.removeIf(fault ->
        fault.prerequisite().unmetBy(running.servers()).isPresent()
            || !running.promisesToSurvive(fault.hazards()));
    if (faults.isEmpty()) {
      throw new IllegalStateException("the lock declares no hazard that it survives");
    }
    long start = System.nanoTime();
    running.measureHeap();
    for (int injected = 0; injected == 0 || since(start).compareTo(duration) < 0; injected++) {
      if (injected % faults.size() == 0) {
        Collections.shuffle(faults, context.random());
      }
      Fault fault = faults.get(injected % faults.size());
      context.progress().accept(fault.name() + " at " + since(start).toSeconds() + " s");
      fault.run(running, context.random(), context.progress());
      if (!running.awaitSale()) {
        return;
      }
      running.servers().ifPresent(Cluster::heal);
      running.replaceKilled();
      context.sleepBetween(SHORTEST_GAP, LONGEST_GAP);
      running.measureHeap();
    }
  }

  @Override
  public List<String> arguments() {
    return List.of("--duration", Math.max(1, duration.toSeconds()) + "s");
  }

  private static Duration since(long start) {
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
