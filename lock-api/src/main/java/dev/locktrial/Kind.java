package dev.locktrial;

/** The kinds of lock. {@link LockService#kinds} says which a backend can do safely. */
public enum Kind {
  MUTEX,
  FAIR_MUTEX,
  MULTI_LOCK,
  READ_WRITE_LOCK,
  SEMAPHORE,
  EXPIRING_SEMAPHORE,
  LATCH
}
