package dev.locktrial;

/**
 * Admits many readers or one writer. A reader that comes after a waiting writer waits for it, so
 * neither side starves, except that readers who wait together in one service are admitted together.
 * Thread-safe.
 *
 * <p>Upgrading and downgrading concern the holds that are tied to a thread, which are those of
 * {@code withLock} and {@code asLock()}.
 */
public interface DistributedReadWriteLock {
  /**
   * The shared side. A thread that holds the write lock gets it at once, with the write lease's
   * token, and can then give up the write lock with no other writer in between.
   */
  DistributedLock read();

  /**
   * The exclusive side. A thread that holds only the read lock is refused at once with {@link
   * IllegalStateException}, since it would wait for itself.
   */
  DistributedLock write();
}
