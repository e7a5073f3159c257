package dev.locktrial.trial.report.view;

import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.Verdict;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Results;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Something that a reader may ask of a lock, and the faults that put it to the test.
 *
 * @param tickedByDefault whether the chooser starts with it ticked, if the run has its faults
 */
record Requirement(String name, List<String> faults, boolean tickedByDefault) {
  static final String CRASH = "holder-crash";

  private static final List<Requirement> KNOWN =
      List.of(
          new Requirement("Works with no fault", List.of("none"), true),
          new Requirement("Survives crashes", List.of(CRASH), true),
          new Requirement("Survives pauses", List.of("holder-pause"), true),
          new Requirement("Survives failover", List.of("failover", "lagging-failover"), true),
          new Requirement("Survives partitions", List.of("holder-partition"), false),
          new Requirement("Survives long work", List.of("slow-holder"), false),
          new Requirement("Survives late messages", List.of("delayed-write", "reply-lost"), false),
          new Requirement("Survives restarts", List.of("server-restart"), false),
          new Requirement("Survives split brain", List.of("split-brain"), false),
          new Requirement("Survives clock jumps", List.of("clock-jump"), false),
          new Requirement("Survives data loss", List.of("server-replaced", "restore"), false));

  /** How well a subject met a requirement, from best to worst. */
  enum Standing {
    PASSED(Verdict.SAFE),
    FENCED(Verdict.SAFE_WITH_FENCING),
    UNTESTED(Verdict.INCONCLUSIVE),
    FAILED(Verdict.UNSAFE);

    /** The verdict whose symbol it borrows. */
    final Verdict shownAs;

    Standing(Verdict shownAs) {
      this.shownAs = shownAs;
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A standing, and the fault that decided it. */
  record Answer(Standing standing, String fault, String why) {}

  /** The known requirements, tested or not, and one for each other fault of the run. */
  static List<Requirement> allFor(Results results) {
    List<Requirement> requirements = new ArrayList<>(KNOWN);
    for (String fault : results.faults()) {
      if (KNOWN.stream().noneMatch(requirement -> requirement.faults().contains(fault))) {
        requirements.add(new Requirement("Survives " + fault, List.of(fault), false));
      }
    }
    return requirements;
  }

  /** The worst of the subject's cells. A fault that does not apply to it proves nothing. */
  Answer answer(Results results, String subject) {
    return faults.stream()
        .flatMap(fault -> answer(fault, results.cell(subject, fault)).stream())
        .max(Comparator.comparing(Answer::standing))
        .orElse(new Answer(Standing.UNTESTED, faults.get(0), "nothing to break"));
  }

  private static Optional<Answer> answer(String fault, Optional<CellResult> cell) {
    if (cell.isEmpty()) {
      return Optional.of(new Answer(Standing.UNTESTED, fault, fault + " was not run"));
    }
    Judgement judgement = cell.get().judgement();
    Verdict verdict = judgement.verdict();
    if (verdict == Verdict.NOT_APPLICABLE) {
      return Optional.empty();
    }
    if (!judgement.brokenGuarantees().isEmpty()) {
      return Optional.of(new Answer(Standing.FAILED, fault, "broke a guarantee under " + fault));
    }
    Standing standing =
        switch (verdict) {
          case SAFE -> Standing.PASSED;
          case SAFE_WITH_FENCING -> Standing.FENCED;
          case INCONCLUSIVE, NOT_APPLICABLE -> Standing.UNTESTED;
          case UNSAFE, STUCK -> Standing.FAILED;
        };
    return Optional.of(new Answer(standing, fault, verdict.label() + " under " + fault));
  }
}
