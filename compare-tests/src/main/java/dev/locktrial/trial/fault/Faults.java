package dev.locktrial.trial.fault;

import static dev.locktrial.trial.fault.Prerequisite.NOTHING;
import static dev.locktrial.trial.fault.Prerequisite.PEERS;
import static dev.locktrial.trial.fault.Prerequisite.SERVERS;
import static dev.locktrial.trial.fault.Prerequisite.SPARE_SERVER;

import dev.locktrial.Hazard;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The faults that can be asked for by name. */
public final class Faults {
  /**
   * Well above any store's failover time. With a term close to that time, whether a second holder
   * gets in within it would be a race, and the verdict would differ between runs.
   */
  private static final Duration LONG_TERM = Duration.ofSeconds(12);

  static final Fault NONE =
      Fault.of("none", NOTHING, Fault.Script.IDLE).describedAs("Nothing is broken.");
  static final Fault HOLDER_CRASH =
      Fault.of("holder-crash", NOTHING, WorkerScripts::crashHolder, Hazard.HOLDER_CRASH)
          .describedAs("The holder is killed between its read and its write.");
  static final Fault HOLDER_PAUSE =
      Fault.of("holder-pause", NOTHING, WorkerScripts::pauseHolder, Hazard.HOLDER_PAUSE)
          .describedAs(
              "The holder's process stops just before its write, for longer than the term.");
  static final Fault HOLDER_PARTITION =
      Fault.of("holder-partition", SERVERS, WorkerScripts::partitionHolder, Hazard.PARTITION)
          .describedAs(
              "The holder is silently cut off from the lock's servers, but not the stock.");

  /** The faults of a run that names none, in the order of the report. */
  public static final List<Fault> USUAL =
      List.of(
          NONE,
          HOLDER_CRASH,
          HOLDER_PAUSE,
          HOLDER_PARTITION,
          Fault.of("failover", SPARE_SERVER, ServerScripts::failOver, Hazard.FAILOVER)
              .withTerm(LONG_TERM)
              .describedAs(
                  "The primary or one RedLock node is killed once the grant is replicated."),
          Fault.of("lagging-failover", PEERS, ServerScripts::failOverLagging, Hazard.FAILOVER)
              .withTerm(LONG_TERM)
              .describedAs(
                  "Replication is cut, the lock is asked for, and the primary is killed."));

  private static final List<Fault> FURTHER =
      List.of(
          Fault.of("slow-holder", NOTHING, WorkerScripts::slowHolder)
              .describedAs("The holder is alive, but works for more than two terms."),
          Fault.of("delayed-write", Prerequisite.STOCK_LINK, WorkerScripts::delayWrite)
              .describedAs(
                  "The holder's write times out, and arrives after its successors' writes."),
          Fault.of("reply-lost", SERVERS, new ReplyScript(), Hazard.LOST_REPLY)
              .describedAs(
                  "The reply to one acquire comes after the term, and that to another never."),
          Fault.of("server-restart", SERVERS, ServerScripts::restart, Hazard.RESTART)
              .withTerm(LONG_TERM)
              .describedAs(
                  "The primary, or one node of a bare RedLock quorum, crashes and restarts."),
          Fault.of(
                  "split-brain",
                  PEERS,
                  ServerScripts::splitBrain,
                  Hazard.SPLIT_BRAIN,
                  Hazard.FAILOVER)
              .withTerm(LONG_TERM)
              .describedAs("A replica takes over while one worker still reaches the old primary."),
          Fault.of("clock-jump", SERVERS, ServerScripts::jumpClock, Hazard.CLOCK_JUMP)
              .withTerm(LONG_TERM)
              .describedAs("Emulated: every expiry on one server is moved back by a term."),
          Fault.of(
                  "server-replaced",
                  Prerequisite.REPLACEMENT,
                  DataLossScripts::replace,
                  Hazard.REPLACEMENT)
              .withTerm(LONG_TERM)
              .describedAs(
                  "The address is pointed at empty servers that have been up for over a term."),
          Fault.of("restore", SERVERS, DataLossScripts::restore, Hazard.RESTORE)
              .withTerm(LONG_TERM)
              .describedAs("The store is put back to a backup from before the holder's grant."));

  /** Every fault that is injected at a chosen moment, in the order of the report. */
  public static final List<Fault> SCRIPTED =
      Stream.concat(USUAL.stream(), FURTHER.stream()).toList();

  private Faults() {}

  /** Random faults, one after another, for the given time. */
  public static Fault random(Duration duration) {
    // Each fault that it draws records its own hazards.
    return Fault.of("random", NOTHING, new Soak(duration))
        .describedAs("Seeded faults, one after another, of those that the lock says it survives.");
  }
}
