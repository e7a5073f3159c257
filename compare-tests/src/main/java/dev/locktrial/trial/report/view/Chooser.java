package dev.locktrial.trial.report.view;

import dev.locktrial.trial.check.Fairness;
import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.check.Verdict;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.report.result.Formats;
import dev.locktrial.trial.report.result.Results;
import dev.locktrial.trial.report.view.Requirement.Standing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The report's "Choose a lock" section: how well each subject met each requirement in this run. The
 * page's script only filters and sorts it.
 */
record Chooser(List<Question> questions, List<String> stores, List<Candidate> candidates) {
  private static final int FAIR_PERCENT = 90;
  private static final int LEAST_GRANTS = 20;
  private static final String NO_STORE = "none";

  /** A requirement's checkbox. The basis lists the faults or the measure that decides it. */
  record Question(int index, String name, String basis, boolean ticked) {}

  /**
   * A subject, with a reply to each question.
   *
   * @param store empty if its histories do not say
   * @param recoveryMillis after a crash, which breaks ties; empty if that was not measured
   */
  record Candidate(
      String subject, String store, String recoveryMillis, String recovery, List<Reply> replies) {}

  /** The link leads to the deciding cell, and is empty if there is none. */
  record Reply(String standing, String symbol, String text, String why, String link) {}

  static Chooser of(Results results) {
    List<Requirement> requirements = Requirement.allFor(results);
    List<Question> questions = new ArrayList<>();
    for (Requirement requirement : requirements) {
      List<String> missing = new ArrayList<>(requirement.faults());
      missing.removeAll(results.faults());
      List<String> basis =
          requirement.faults().stream()
              .map(fault ->
                  missing.contains(fault)
                      ? fault + " (not run)"
                      : FaultColumn.of(fault, results).heading())
              .toList();
      questions.add(
          new Question(
              questions.size(),
              requirement.name(),
              String.join(", ", basis),
              requirement.tickedByDefault() && missing.isEmpty()));
    }
    questions.add(
        new Question(
            questions.size(),
            "Is fair",
            FAIR_PERCENT + "% of grants in order of asking, before any fault",
            false));
    List<Candidate> candidates =
        results.subjects().stream()
            .map(subject -> candidate(results, subject, requirements))
            .toList();
    List<String> stores =
        candidates.stream()
            .map(Candidate::store)
            .filter(store -> !store.isEmpty() && !store.equals(NO_STORE))
            .distinct()
            .toList();
    return new Chooser(questions, stores, candidates);
  }

  private static Candidate candidate(
      Results results, String subject, List<Requirement> requirements) {
    List<Reply> replies = new ArrayList<>();
    for (Requirement requirement : requirements) {
      Requirement.Answer answer = requirement.answer(results, subject);
      String link = results.cell(subject, answer.fault()).map(CellView::id).orElse("");
      replies.add(reply(answer.standing(), answer.standing().word(), answer.why(), link));
    }
    List<CellResult> cells = results.cellsOf(subject);
    replies.add(fairness(cells));
    Optional<Judgement> crash = results.cell(subject, Requirement.CRASH).map(CellResult::judgement);
    Optional<Long> recovery =
        crash
            .filter(judged -> judged.verdict() != Verdict.INCONCLUSIVE)
            .map(Judgement::recoveryMillis);
    boolean stuck = crash.filter(judged -> judged.verdict() == Verdict.STUCK).isPresent();
    return new Candidate(
        subject,
        cells.stream()
            .flatMap(cell -> cell.setup().stream())
            .map(Event.Setup::store)
            .findFirst()
            .orElse(""),
        recovery.map(Object::toString).orElse(""),
        recovery.map(Formats::millis).orElse(stuck ? "never" : Formats.NOTHING),
        replies);
  }

  private static Reply fairness(List<CellResult> cells) {
    Fairness fairness =
        cells.stream()
            .map(cell -> cell.details().fairness())
            .reduce(Fairness.UNMEASURED, Fairness::plus);
    if (fairness.grants() < LEAST_GRANTS) {
      return reply(
          Standing.UNTESTED, Standing.UNTESTED.word(), "too few orderly grants to measure", "");
    }
    long percent = 100 * fairness.inOrder() / fairness.grants();
    return reply(
        percent >= FAIR_PERCENT ? Standing.PASSED : Standing.FAILED,
        percent + "%",
        "%s of %s in order"
            .formatted(
                Formats.number(fairness.inOrder()), Formats.count(fairness.grants(), "grant")),
        "");
  }

  private static Reply reply(Standing standing, String text, String why, String link) {
    return new Reply(
        standing.word(), VerdictMark.of(standing.shownAs, "").symbol(), text, why, link);
  }
}
