package dev.locktrial.zookeeper.layout;

import dev.locktrial.encoding.ModeCodes;
import dev.locktrial.spi.Mode;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.curator.framework.recipes.locks.StandardLockInternalsDriver;

/**
 * The names and order of a lock's nodes, which are those of Curator's InterProcessMutex, and the
 * admission rule on them. A shared claim has its mode's code just before {@code lock-}.
 */
public final class QueueNodes {
  /** What comes before a node's number. */
  private static final String INFIX = "lock-";

  /** A parent's counter turns negative after 2^31 nodes, and a newcomer would then sort first. */
  private static final long LAST_NUMBER = 2_000_000_000L;

  private static final StandardLockInternalsDriver DRIVER = new StandardLockInternalsDriver();

  private QueueNodes() {}

  /** What comes between a claim's own part of a node's name and the number. */
  public static String ending(Mode mode) {
    return (ModeCodes.of(mode).equals(ModeCodes.of(Mode.EXCLUSIVE)) ? "" : ModeCodes.of(mode) + "-")
        + INFIX;
  }

  /** The nearest node that keeps the given one out. Empty if that is admitted. */
  public static Optional<String> blocker(List<String> children, String node, Mode mode) {
    long own = number(node);
    List<String> ahead =
        children.stream()
            .filter(other ->
                number(other) < own && mode.waitsFor(isReader(other) ? Mode.READ : Mode.EXCLUSIVE))
            .toList();
    return ahead.size() < mode.count()
        ? Optional.empty()
        : ahead.stream().max(Comparator.comparingLong(QueueNodes::number));
  }

  /** The nodes that have no blocker, found in one pass. They must be {@link #inOrder}. */
  public static Set<String> admitted(List<String> nodes) {
    Set<String> admitted = new HashSet<>();
    int ahead = 0;
    boolean onlyReadersAhead = true;
    for (String node : nodes) {
      // Only lower numbers count: a downgraded claim has the same one as its writer.
      while (number(nodes.get(ahead)) < number(node)) {
        onlyReadersAhead &= isReader(nodes.get(ahead++));
      }
      if (isReader(node) ? onlyReadersAhead : ahead < modeOf(node).count()) {
        admitted.add(node);
      }
    }
    return admitted;
  }

  /** The number of permits that a semaphore's first node has, if that differs from the mode's. */
  public static Optional<Integer> disagreement(List<String> children, Mode mode) {
    if (mode.rule() != Mode.Rule.PERMIT) {
      return Optional.empty();
    }
    return children.stream()
        .min(Comparator.comparingLong(QueueNodes::number))
        .map(QueueNodes::code)
        .filter(code -> code.startsWith("p") && !code.equals(ModeCodes.of(mode)))
        .map(code -> ModeCodes.parse(code).count());
  }

  /** Whether the node's number is too near the counter's end, or past it, to be trusted. */
  public static boolean isNearOverflow(String node) {
    return number(node) > LAST_NUMBER;
  }

  /** The children that are claims, in the order of the queue. */
  public static List<String> inOrder(List<String> children) {
    return children.stream()
        .filter(node -> node.matches(".*" + INFIX + "-?\\d{9,10}"))
        .sorted(Comparator.comparingLong(QueueNodes::number))
        .toList();
  }

  public static Mode modeOf(String node) {
    return ModeCodes.parse(code(node));
  }

  public static String digits(String node) {
    return DRIVER.fixForSorting(node, INFIX);
  }

  /** Unsigned, so that a node from past the counter's end is last. */
  private static long number(String node) {
    return Integer.toUnsignedLong(Integer.parseInt(digits(node)));
  }

  private static boolean isReader(String node) {
    return code(node).equals(ModeCodes.of(Mode.READ));
  }

  private static String code(String node) {
    int end = node.lastIndexOf(INFIX) - 1;
    String word = node.substring(node.lastIndexOf('-', end - 1) + 1, Math.max(0, end));
    return word.startsWith("r") || word.startsWith("p") ? word : ModeCodes.of(Mode.EXCLUSIVE);
  }
}
