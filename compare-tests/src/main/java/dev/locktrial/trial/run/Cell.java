package dev.locktrial.trial.run;

import dev.locktrial.trial.fault.Fault;
import dev.locktrial.trial.stage.Subject;
import java.util.List;

/** One subject under one fault. */
public record Cell(Subject subject, Fault fault) {
  /** Each subject under each fault. */
  public static List<Cell> matrix(List<Subject> subjects, List<Fault> faults) {
    return subjects.stream()
        .flatMap(subject -> faults.stream().map(fault -> new Cell(subject, fault)))
        .toList();
  }

  String name() {
    return subject.name() + " / " + fault.name();
  }
}
