package dev.locktrial.trial.report.result;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one run.
 *
 * @param seed what the run's random choices came from, if known
 */
@JsonPropertyOrder({"format", "seed", "cells"})
public record Results(@Nullable Long seed, List<CellResult> cells) {
  public static final int FORMAT = 1;

  public Results {
    cells = List.copyOf(cells);
  }

  @JsonProperty
  int format() {
    return FORMAT;
  }

  /** Whether a cell was inconclusive, or broke its lock's declared guarantee. */
  public boolean failsTrial() {
    return cells.stream().anyMatch(cell -> cell.judgement().failsTrial());
  }

  public boolean breaksGuarantee() {
    return cells.stream().anyMatch(cell -> !cell.judgement().brokenGuarantees().isEmpty());
  }

  public List<CellResult> cellsOf(String subject) {
    return cells.stream().filter(cell -> cell.subject().equals(subject)).toList();
  }

  public List<String> subjects() {
    return cells.stream().map(CellResult::subject).distinct().toList();
  }

  public List<String> faults() {
    return cells.stream().map(CellResult::fault).distinct().toList();
  }

  public Optional<CellResult> cell(String subject, String fault) {
    return cells.stream()
        .filter(cell -> cell.subject().equals(subject) && cell.fault().equals(fault))
        .findFirst();
  }
}
