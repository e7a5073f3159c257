package dev.locktrial.trial.worker;

/** Stops a worker's buyers between purchases, while the trial needs the lock free. Thread-safe. */
final class RestPoint {
  private final int buyers;
  private final Runnable onAllResting;
  private boolean wanted;
  private int resting;

  RestPoint(int buyers, Runnable onAllResting) {
    this.buyers = buyers;
    this.onAllResting = onAllResting;
  }

  synchronized void begin() {
    wanted = true;
    reportIfAllRest();
  }

  synchronized void end() {
    wanted = false;
    notifyAll();
  }

  /** Each buyer calls this before a purchase. It blocks from {@link #begin} until {@link #end}. */
  synchronized void waitIfResting() throws InterruptedException {
    resting++;
    try {
      reportIfAllRest();
      while (wanted) {
        wait();
      }
    } finally {
      resting--;
    }
  }

  private void reportIfAllRest() {
    if (wanted && resting == buyers) {
      onAllResting.run();
    }
  }
}
