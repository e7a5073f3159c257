package dev.locktrial.spring;

/** The kinds of lock that {@link Locked} can take. */
public enum LockKind {
  MUTEX,
  FAIR,
  READ,
  WRITE,
  SEMAPHORE,
  /** The key is a collection or an array, and the mutex of each element is taken. */
  MULTI
}
