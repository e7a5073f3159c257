package dev.locktrial.trial.history;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.locktrial.Hazard;
import dev.locktrial.inventory.Outcome;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One line of a history. To add an event, add a record here with a {@link JsonTypeName}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "event")
public sealed interface Event {
  /** The {@link #worker} of events that concern the whole cell. */
  String TRIAL = "trial";

  /** The timestamp, from {@link System#nanoTime}. All JVMs on a machine share that clock. */
  long t();

  String worker();

  /** Something that happened within one hold. */
  sealed interface OfHold extends Event {
    String hold();
  }

  /** Opens a history. */
  @JsonTypeName("started")
  record Started(long t, String worker, boolean faultPlanned, long termMillis) implements Event {}

  /**
   * What the cell was made with, for its report. No verdict depends on it.
   *
   * @param store the product that the lock runs on, such as {@code Redis}, or {@code none}
   * @param arguments the options of {@code compare} that set the cell up in the same way again
   */
  @JsonTypeName("setup")
  record Setup(
      long t,
      String worker,
      String store,
      String faultDescription,
      List<String> arguments,
      Map<String, String> versions,
      Map<String, String> settings)
      implements Event {}

  /** The subject has no such part to break. */
  @JsonTypeName("not-applicable")
  record NotApplicable(long t, String worker, String reason) implements Event {}

  /** Both counters, read before the first worker joins and after the last has gone. */
  @JsonTypeName("stock")
  record Counted(long t, String worker, long plain, long fenced) implements Event {}

  /**
   * The worker has connected. The sets are what its lock declares, or null if it declares nothing.
   */
  @JsonTypeName("joined")
  record Joined(
      long t,
      String worker,
      @OptionalField @Nullable Set<Hazard> exclusiveThrough,
      @OptionalField @Nullable Set<Hazard> risingTokensThrough)
      implements Event {}

  /**
   * Stamped after the acquire returned.
   *
   * @param since stamped before the acquire was called
   * @param valid what the lock said after {@code t}, if it can be asked
   * @param reads true for the read side of a read-write lock
   * @param permits for a semaphore, how many holds may be open together
   */
  @JsonTypeName("acquired")
  record Acquired(
      long t,
      String worker,
      String hold,
      @OptionalField @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable Long token,
      @OptionalField @Nullable Long since,
      @OptionalField @Nullable Boolean valid,
      @OptionalField @Nullable Boolean reads,
      @OptionalField @Nullable Integer permits)
      implements OfHold {
    /** An exclusive hold. */
    public Acquired(
        long t,
        String worker,
        String hold,
        @Nullable Long token,
        @Nullable Long since,
        @Nullable Boolean valid) {
      this(t, worker, hold, token, since, valid, null, null);
    }
  }

  /** A validity check. It is stamped before the lock is asked, so a yes also holds at {@code t}. */
  @JsonTypeName("checked")
  record Checked(long t, String worker, String hold, boolean valid) implements OfHold {}

  /** The holder has read the stock and made its last validity check. It now waits to write. */
  @JsonTypeName("parked")
  record Parked(long t, String worker, String hold) implements OfHold {}

  /** How a purchase ended on each counter. Only a holder with a token uses the fenced one. */
  @JsonTypeName("wrote")
  record Wrote(
      long t, String worker, String hold, Write plain, @OptionalField @Nullable Write fenced)
      implements OfHold {}

  /** An attempt to write one less than was {@code read}. */
  record Write(long read, Outcome outcome) {}

  /** Stamped before the lock was asked for the last time, and so before the release. */
  @JsonTypeName("releasing")
  record Releasing(long t, String worker, String hold, @OptionalField @Nullable Boolean valid)
      implements OfHold {}

  /** Any worker that asked by {@code askedBy} and still waits has had time to join the queue. */
  @JsonTypeName("queued")
  record Queued(long t, String worker, long askedBy) implements Event {}

  /** Stamped before a latch is counted down. */
  @JsonTypeName("arriving")
  record Arriving(long t, String worker, String latch, int count) implements Event {}

  @JsonTypeName("arrived")
  record Arrived(long t, String worker, String latch) implements Event {}

  /** Stamped after a wait for a latch returned true. */
  @JsonTypeName("opened")
  record Opened(long t, String worker, String latch, int count) implements Event {}

  /** A call threw, as calls do under faults. Kept for whoever reads the history. */
  @JsonTypeName("failed")
  record Failed(long t, String worker, String error) implements Event {}

  /** The worker's heap in use, after a full collection. */
  @JsonTypeName("heap")
  record Heap(long t, String worker, long bytes) implements Event {}

  /** The worker neither holds nor asks for the lock, until it is told to go on. */
  @JsonTypeName("resting")
  record Resting(long t, String worker) implements Event {}

  /** The worker has ended its holds and closed its lock. */
  @JsonTypeName("left")
  record Left(long t, String worker) implements Event {}

  /**
   * The worker was killed. Its holds end at {@code t}, the last time it is known to have been
   * alive.
   */
  @JsonTypeName("killed")
  record Killed(long t, String worker) implements Event {}

  /**
   * Stamped before a fault is injected.
   *
   * @param target a worker's name, or a description of a server
   * @param hold the hold that the fault is aimed at. If that is not open, the fault has missed
   */
  @JsonTypeName("fault")
  record Fault(
      long t,
      String worker,
      String kind,
      Set<Hazard> hazards,
      String target,
      @OptionalField @Nullable String hold)
      implements Event {}

  /** The latest fault has taken effect. After a failover, the store serves again. */
  @JsonTypeName("struck")
  record Struck(long t, String worker) implements Event {}

  /** Stamped before the latest fault is undone. */
  @JsonTypeName("healing")
  record Healing(long t, String worker) implements Event {}

  /** The script could not be carried out. */
  @JsonTypeName("aborted")
  record Aborted(long t, String worker, String reason) implements Event {}

  /**
   * Closes a history.
   *
   * @param events how many came before it, so that lost lines are noticed
   */
  @JsonTypeName("ended")
  record Ended(long t, String worker, long events) implements Event {}
}
