package dev.locktrial.trial.fault;

import dev.locktrial.Hazard;
import java.time.Duration;
import java.util.List;

/** The faults that can be asked for by name. */
public final class Faults {
  /**
   * Well above any store's failover time. With a term close to that time, whether a holder keeps
   * its lease would be a race, and the verdict would differ between runs.
   */
  private static final Duration TERM_ACROSS_FAILOVER = Duration.ofSeconds(12);

  static final Fault HOLDER_CRASH =
      Fault.of("holder-crash", Need.NOTHING, WorkerScripts::crashHolder, Hazard.HOLDER_CRASH);
  static final Fault HOLDER_PAUSE =
      Fault.of("holder-pause", Need.NOTHING, WorkerScripts::pauseHolder, Hazard.HOLDER_PAUSE);
  static final Fault HOLDER_PARTITION =
      Fault.of("holder-partition", Need.SERVERS, WorkerScripts::partitionHolder, Hazard.PARTITION);

  /** The faults that strike once, at the worst moment, in the order of the report. */
  public static final List<Fault> SCRIPTED =
      List.of(
          Fault.of("none", Need.NOTHING, (stage, blow) -> {}),
          HOLDER_CRASH,
          HOLDER_PAUSE,
          HOLDER_PARTITION,
          Fault.of(
                  "failover",
                  Need.SPARE_SERVER,
                  ServerScripts::failOverUnderHolder,
                  Hazard.FAILOVER)
              .withTerm(TERM_ACROSS_FAILOVER));

  private Faults() {}

  /** Random faults, one after another, for the given time. */
  public static Fault random(Duration duration) {
    // Each fault that it draws records its own hazards.
    return Fault.of("random", Need.NOTHING, new Soak(duration), Hazard.values());
  }

  /** How long to wait for a grant before taking it that none will come. */
  public static Duration patience(Duration term) {
    return term.multipliedBy(2).plusSeconds(10);
  }
}
