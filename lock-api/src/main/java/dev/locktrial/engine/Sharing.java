package dev.locktrial.engine;

/** How the waiters of one service share the grants of a lock. */
enum Sharing {
  /** One claim serves them all, and its grant passes from each to the next: a mutex or a writer. */
  IN_TURN,

  /** One claim serves them all at once: readers, or those who wait for a latch. */
  TOGETHER,

  /** There is a claim for each permit, and a grant passes on to a waiter that has no claim yet. */
  PER_PERMIT,

  /** Each has a claim of its own, which ends with its lease: a fair mutex or an expiring permit. */
  PER_WAITER;

  /** Whether a waiter may have a lease from the grant now, beside that many holders. */
  boolean admits(Grant grant, int holders) {
    return this == TOGETHER ? grant.isLive() : holders == 0 && grant.mayPassOn();
  }

  boolean hasOneClaim() {
    return this == IN_TURN || this == TOGETHER;
  }
}
