package dev.locktrial.trial.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.locktrial.trial.check.Judgement;

/**
 * One judged cell, as it appears in {@code results.json}.
 *
 * @param history the history's path within the results folder
 */
@JsonPropertyOrder({"subject", "fault", "finding", "history", "judgement"})
public record CellResult(
    String subject, String fault, String history, @JsonUnwrapped Judgement judgement) {

  /** What happened, in one sentence. */
  @JsonProperty
  public String finding() {
    return Findings.sentence(judgement);
  }
}
