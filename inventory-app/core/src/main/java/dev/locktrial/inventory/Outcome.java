package dev.locktrial.inventory;

/** What a purchase did to one counter. */
public enum Outcome {
  /** The lower count was written and acknowledged. */
  SOLD,
  /** The order had already bought a unit, so nothing was written. */
  REPEATED,
  /** The count was zero, so nothing was written. */
  SOLD_OUT,
  /** The fence refused the read or the write, so nothing was written. */
  REFUSED,
  /** The write got no answer, and may have happened. */
  UNKNOWN
}
