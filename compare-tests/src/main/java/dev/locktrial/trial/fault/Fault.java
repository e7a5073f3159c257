package dev.locktrial.trial.fault;

import dev.locktrial.Hazard;
import dev.locktrial.trial.driver.RunningCell;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One way to break a running cell.
 *
 * @param hazards what the fault amounts to, in the terms of a lock's guarantees
 * @param term the lock's term in a cell with this fault
 * @param planned whether a history of this fault must show an injected fault
 */
public record Fault(
    String name,
    String description,
    Set<Hazard> hazards,
    Prerequisite prerequisite,
    Duration term,
    boolean planned,
    Script script) {
  /** The usual term. It is short, because many faults must wait for it to run out. */
  static final Duration TERM = Duration.ofSeconds(2);

  /** Injects a fault while the workers sell, and returns once it no longer holds them up. */
  @FunctionalInterface
  public interface Script {
    Script IDLE = (_, _) -> {};

    void run(RunningCell running, FaultContext context) throws InterruptedException;

    /** The options of {@code compare} that this script was made from. */
    default List<String> arguments() {
      return List.of();
    }
  }

  static Fault of(String name, Prerequisite prerequisite, Script script, Hazard... hazards) {
    return new Fault(
        name, name, Set.of(hazards), prerequisite, TERM, !script.equals(Script.IDLE), script);
  }

  Fault withTerm(Duration term) {
    return new Fault(name, description, hazards, prerequisite, term, planned, script);
  }

  Fault describedAs(String description) {
    return new Fault(name, description, hazards, prerequisite, term, planned, script);
  }

  /** The same fault, carried out in another way. */
  Fault withScript(Script other) {
    return new Fault(name, description, hazards, prerequisite, term, planned, other);
  }

  /**
   * Runs the script.
   *
   * @param random the source of all its choices
   * @param progress is told what a long script is doing
   */
  public void run(RunningCell running, Random random, Consumer<String> progress)
      throws InterruptedException {
    script.run(running, new FaultContext(name, hazards, running, random, progress));
  }
}
