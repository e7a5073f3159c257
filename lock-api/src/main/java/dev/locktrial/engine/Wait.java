package dev.locktrial.engine;

import java.util.concurrent.CompletableFuture;

/** One call's wait for one lock or several. */
interface Wait {
  CompletableFuture<Outcome> outcome();

  /** Ends the wait. A lease that it was just given is released. */
  void withdraw();
}
