package dev.locktrial.zookeeper;

import java.util.List;
import java.util.Optional;
import org.apache.curator.framework.recipes.locks.LockInternals;
import org.apache.curator.framework.recipes.locks.StandardLockInternalsDriver;

/** The names and order of a lock's nodes, which are those of Curator's InterProcessMutex. */
final class LockQueue {
  /** What comes before a node's number. */
  static final String MARK = "lock-";

  /** A parent's counter turns negative after 2^31 nodes, and a newcomer would then sort first. */
  private static final long LAST_NUMBER = 2_000_000_000L;

  private static final StandardLockInternalsDriver DRIVER = new StandardLockInternalsDriver();

  private LockQueue() {}

  /** The node just ahead of the given one, which is among the children. Empty for the holder. */
  @SuppressWarnings("NullAway") // The driver does not use the client that it is given.
  static Optional<String> predecessor(List<String> children, String node) {
    List<String> sorted = LockInternals.getSortedChildren(MARK, DRIVER, children);
    try {
      return Optional.ofNullable(DRIVER.getsTheLock(null, sorted, node, 1).getPathToWatch());
    } catch (Exception e) {
      throw new IllegalArgumentException(node + " is not in the queue", e);
    }
  }

  /** Whether the node's number is too near the counter's end, or past it, to be trusted. */
  static boolean isWornOut(String node) {
    long number = Long.parseLong(DRIVER.fixForSorting(node, MARK));
    return number < 0 || number > LAST_NUMBER;
  }
}
