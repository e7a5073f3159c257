package dev.locktrial.trial.check;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Counts the holds whose token repeats another, or is not above one that is known to be earlier.
 *
 * <p>The order of {@code acquired} stamps is not the order of grants: a worker can stop between its
 * grant and its stamp, and be overtaken. A hold that was still valid after its stamp cannot have
 * been overtaken, so it must beat every token stamped before it. Any other must beat only those
 * stamped before it asked.
 */
final class TokenRegressions {
  private TokenRegressions() {}

  static long count(List<Hold> holds) {
    long[] starts = holds.stream().mapToLong(Hold::start).toArray();
    long[] highestAmongFirst = new long[holds.size() + 1];
    highestAmongFirst[0] = Long.MIN_VALUE;
    Set<Long> seen = new HashSet<>();
    long regressions = 0;
    for (int i = 0; i < holds.size(); i++) {
      Hold hold = holds.get(i);
      Long token = hold.acquired().token();
      highestAmongFirst[i + 1] = highestAmongFirst[i];
      if (token == null) {
        continue;
      }
      highestAmongFirst[i + 1] = Math.max(highestAmongFirst[i], token);
      boolean current = !hold.looks().isEmpty() && hold.looks().get(0).valid();
      int earlier = countBefore(starts, i, current ? hold.start() : hold.since());
      if (!seen.add(token) || token < highestAmongFirst[earlier]) {
        regressions++;
      }
    }
    return regressions;
  }

  private static int countBefore(long[] sorted, int length, long t) {
    int found = Arrays.binarySearch(sorted, 0, length, t);
    int count = found < 0 ? -found - 1 : found;
    while (count > 0 && sorted[count - 1] == t) {
      count--;
    }
    return count;
  }
}
