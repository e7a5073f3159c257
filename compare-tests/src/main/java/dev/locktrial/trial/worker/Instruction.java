package dev.locktrial.trial.worker;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.locktrial.trial.history.JsonLines;
import dev.locktrial.trial.subject.TrialKind;

/** What the trial tells a worker. The worker answers with events. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "instruction")
public sealed interface Instruction {
  JsonLines<Instruction> LINES = new JsonLines<>(Instruction.class);

  /** Connect as the named worker, and report {@code joined}. */
  record Join(
      String worker,
      String subject,
      TrialKind kind,
      String lockUrl,
      long termMillis,
      String stockUrl,
      String item)
      implements Instruction {}

  /** Start buying, or go on after a rest. */
  record Buy() implements Instruction {}

  /** Finish the purchases under way, begin no more, and report {@code resting}. */
  record Rest() implements Instruction {}

  /** Stop the next holder just before its write, and report {@code parked}. */
  record Park() implements Instruction {}

  /** Let the parked holder write. */
  record Proceed() implements Instruction {}

  /** Count the latch down, and report {@code arriving} and {@code arrived}. */
  record Arrive(String latch, int count) implements Instruction {}

  /** Wait for the latch, and report {@code opened}. */
  record Await(String latch, int count) implements Instruction {}

  /** Collect garbage, and report {@code heap}. */
  record MeasureHeap() implements Instruction {}

  /** Finish the purchases under way, disconnect, and report {@code left}. */
  record Leave() implements Instruction {}
}
