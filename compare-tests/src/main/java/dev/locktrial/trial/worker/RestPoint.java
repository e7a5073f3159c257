package dev.locktrial.trial.worker;

/** Where a worker's buyers wait between purchases while the trial wants the lock left alone. */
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

  /** Returns at once, unless a restPoint is on. */
  synchronized void pass() throws InterruptedException {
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
