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
import static dev.locktrial.trial.fault.Need.NOTHING;
import static dev.locktrial.trial.fault.Need.PEERS;
import static dev.locktrial.trial.fault.Need.SERVERS;
import static dev.locktrial.trial.fault.Need.SPARE_SERVER;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.trial.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Deals faults from a shuffled deck, with selling between them, until the time is up. The deck has
 * only faults that the lock declares it survives. A seed fixes their order, targets and lengths,
 * but not the instruction that each one lands on.
 */
record Soak(Duration duration) implements Fault.Script {
  private static final Duration LEAST_CALM = Duration.ofSeconds(3);
  private static final Duration MOST_CALM = Duration.ofSeconds(7);

  /** A restarted or paused primary may be replaced meanwhile, so those count as failovers too. */
  private static final List<Fault> DECK =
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
  public void run(Stage stage, Blow blow) throws InterruptedException {
    List<Fault> deck = new ArrayList<>(DECK);
    deck.removeIf(fault ->
        fault.need().unmetBy(stage.servers()).isPresent()
            || !stage.promisesToSurvive(fault.hazards()));
    if (deck.isEmpty()) {
      throw new IllegalStateException("the lock declares no hazard that it survives");
    }
    long start = System.nanoTime();
    stage.weigh();
    for (int dealt = 0; dealt == 0 || since(start).compareTo(duration) < 0; dealt++) {
      if (dealt % deck.size() == 0) {
        Collections.shuffle(deck, blow.random());
      }
      Fault fault = deck.get(dealt % deck.size());
      blow.progress().accept(fault.name() + " at " + since(start).toSeconds() + " s");
      fault.strike(stage, blow.random(), blow.progress());
      if (!stage.awaitSale(Faults.patience(stage.term()))) {
        return;
      }
      stage.servers().ifPresent(Cluster::heal);
      stage.replaceKilled();
      blow.linger(LEAST_CALM, MOST_CALM);
      stage.weigh();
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
