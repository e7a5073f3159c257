package dev.locktrial.trial.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.locktrial.trial.check.Digest;
import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.history.Event;
import java.util.Optional;

/**
 * One judged cell, as it appears in {@code results.json}.
 *
 * @param history the history's path within the results folder
 * @param digest for the reports only, and never saved
 */
@JsonPropertyOrder({"subject", "fault", "finding", "history", "judgement"})
public record CellResult(
    String subject,
    String fault,
    String history,
    @JsonUnwrapped Judgement judgement,
    @JsonIgnore Digest digest) {

  /** What happened, in one sentence. */
  @JsonProperty
  public String finding() {
    return Findings.sentence(judgement);
  }

  String name() {
    return subject + " / " + fault;
  }

  Optional<Event.Setup> setup() {
    return Optional.ofNullable(digest.setup());
  }
}
