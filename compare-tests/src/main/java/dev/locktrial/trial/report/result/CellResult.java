package dev.locktrial.trial.report.result;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.ReportDetails;
import dev.locktrial.trial.history.Event;
import java.util.Optional;

/**
 * One judged cell, as it appears in {@code results.json}.
 *
 * @param history the history's path within the results folder
 * @param details for the reports only, and never saved
 */
@JsonPropertyOrder({"subject", "fault", "finding", "history", "judgement"})
public record CellResult(
    String subject,
    String fault,
    String history,
    @JsonUnwrapped Judgement judgement,
    @JsonIgnore ReportDetails details) {

  /** What happened, in one sentence. */
  @JsonProperty
  public String finding() {
    return Findings.sentence(judgement);
  }

  public String name() {
    return subject + " / " + fault;
  }

  public Optional<Event.Setup> setup() {
    return Optional.ofNullable(details.setup());
  }
}
