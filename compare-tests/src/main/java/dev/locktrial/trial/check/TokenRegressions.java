package dev.locktrial.trial.check;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Counts the holds whose token repeats another, or is below that of a grant known to be earlier.
 *
 * <p>The order of {@code acquired} events is not always the order of grants. A worker can be paused
 * between its grant and its timestamp, and meanwhile the lock can pass on. That did not happen to a
 * hold that was still valid after its timestamp, so its token must exceed every one recorded before
 * then. Any other token must exceed only those recorded before its worker asked.
 */
final class TokenRegressions {
  private TokenRegressions() {}

  static long count(List<Hold> holds) {

    long[] highestAmongFirst = new long[holds.size() + 1];
    highestAmongFirst[0] = Long.MIN_VALUE;
    Set<Long> seen = new HashSet<>();
    long regressions = 0;
    for (int i = 0; i < holds.size(); i++) {
      Hold hold = holds.get(i);
      Long token = hold.token();
      highestAmongFirst[i + 1] = highestAmongFirst[i];
      if (token == null) {
        continue;
      }
      highestAmongFirst[i + 1] = Math.max(highestAmongFirst[i], token);
      boolean validAtStart = !hold.checks().isEmpty() && hold.checks().getFirst().valid();
      int earlier =
          Math.min(i, Hold.startedBy(holds, (validAtStart ? hold.start() : hold.askedAt()) - 1));
      if (!seen.add(token) || token < highestAmongFirst[earlier]) {
        regressions++;
      }
    }
    return regressions;
  }
}
