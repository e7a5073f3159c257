package dev.locktrial.engine;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** One call's wait for one lock or several. */
interface Wait {
  CompletableFuture<Outcome> outcome();

  /** Ends the wait. A lease that it was just given is released. */
  void withdraw();

  /** Gives the outcome to the caller, or releases its lease if the wait has ended already. */
  default void end(Outcome result) {
    if (!outcome().complete(result)) {
      result.discard();
    }
  }

  /**
   * Ends the wait as {@link #withdraw} does, after an {@link Error}. It waits for memory, if there
   * is none.
   */
  default void withdrawAfter(Throwable error) {
    while (true) {
      try {
        outcome().complete(new Outcome.Failed(error));
        withdraw();
        if (outcome().join() instanceof Outcome.Admitted admitted) {
          admitted.lease().abandon();
        }
        return;
      } catch (OutOfMemoryError stillFull) {
        LockSupport.parkNanos(10_000_000);
      }
    }
  }
}
