package dev.locktrial.trial.sale;

/**
 * How one request ended, after any retries.
 *
 * @param unit the number of the unit that it bought; else zero
 * @param shop the instance that answered; empty if none did
 */
record Reply(Ending ending, long unit, String shop, int retries, long beganAt, long endedAt) {
  enum Ending {
    BOUGHT,
    SOLD_OUT,
    UNANSWERED
  }
}
