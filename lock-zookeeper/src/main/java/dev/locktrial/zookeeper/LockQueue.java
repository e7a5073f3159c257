package dev.locktrial.zookeeper;

import dev.locktrial.encoding.ModeCodes;
import dev.locktrial.spi.Mode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.curator.framework.recipes.locks.StandardLockInternalsDriver;

/**
 * The names and order of a lock's nodes, which are those of Curator's InterProcessMutex, and the
 * admission rule on them. A shared claim has its mode's code just before the mark.
 */
final class LockQueue {
  /** What comes before a node's number. */
  static final String MARK = "lock-";

  /** A parent's counter turns negative after 2^31 nodes, and a newcomer would then sort first. */
  private static final long LAST_NUMBER = 2_000_000_000L;

  private static final StandardLockInternalsDriver DRIVER = new StandardLockInternalsDriver();

  private LockQueue() {}

  /** What comes between a claim's own part of a node's name and the number. */
  static String ending(Mode mode) {
    return (ModeCodes.of(mode).equals(ModeCodes.of(Mode.EXCLUSIVE)) ? "" : ModeCodes.of(mode) + "-")
        + MARK;
  }

  /** The nearest node that keeps the given one out. Empty if that is admitted. */
  static Optional<String> obstacle(List<String> children, String node, Mode mode) {
    long own = number(node);
    List<String> ahead =
        children.stream()
            .filter(other ->
                number(other) < own
                    && mode.waitsFor(
                        code(other).equals(ModeCodes.of(Mode.READ)) ? Mode.READ : Mode.EXCLUSIVE))
            .toList();
    return ahead.size() < mode.count()
        ? Optional.empty()
        : ahead.stream().max(Comparator.comparingLong(LockQueue::number));
  }

  /** The number of permits that a semaphore's first node has, if that differs from the mode's. */
  static Optional<Integer> disagreement(List<String> children, Mode mode) {
    if (mode.rule() != Mode.Rule.PERMIT) {
      return Optional.empty();
    }
    return children.stream()
        .min(Comparator.comparingLong(LockQueue::number))
        .map(LockQueue::code)
        .filter(code -> code.startsWith("p") && !code.equals(ModeCodes.of(mode)))
        .map(code -> ModeCodes.parse(code).count());
  }

  /** Whether the node's number is too near the counter's end, or past it, to be trusted. */
  static boolean isWornOut(String node) {
    return number(node) > LAST_NUMBER;
  }

  /** The children that are claims, first in line first. */
  static List<String> inOrder(List<String> children) {
    return children.stream()
        .filter(node -> node.matches(".*" + MARK + "-?\\d{9,10}"))
        .sorted(Comparator.comparingLong(LockQueue::number))
        .toList();
  }

  static Mode modeOf(String node) {
    return ModeCodes.parse(code(node));
  }

  static String digits(String node) {
    return DRIVER.fixForSorting(node, MARK);
  }

  /** Unsigned, so that a node from past the counter's end is last. */
  private static long number(String node) {
    return Integer.toUnsignedLong(Integer.parseInt(digits(node)));
  }

  private static String code(String node) {
    int end = node.lastIndexOf(MARK) - 1;
    String word = node.substring(node.lastIndexOf('-', end - 1) + 1, Math.max(0, end));
    return word.startsWith("r") || word.startsWith("p") ? word : ModeCodes.of(Mode.EXCLUSIVE);
  }
}
