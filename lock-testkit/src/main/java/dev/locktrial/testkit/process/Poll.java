package dev.locktrial.testkit.process;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** Waits for a condition by checking it again and again. */
public final class Poll {
  /** Generous, because many clusters may be starting at once on a small machine. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final long LONGEST_PAUSE_MILLIS = 40;

  private Poll() {}

  /** A question to a server. An exception means that it cannot answer yet. */
  public interface Probe<T> {
    T get() throws IOException, SQLException;
  }

  public static void until(String what, Probe<Boolean> condition) {
    forValue(what, () -> Optional.of(condition.get()).filter(met -> met));
  }

  /** Like {@link #until}, but leaves an interrupt for the caller to find afterwards. */
  public static void despiteInterrupts(String what, Probe<Boolean> condition) {
    try {
      until(what, condition);
    } catch (IllegalStateException e) {
      if (!Thread.interrupted()) {
        throw e;
      }
      try {
        despiteInterrupts(what, condition);
      } finally {
        Thread.currentThread().interrupt();
      }
    }
  }

  public static <T> T forValue(String what, Probe<Optional<T>> probe) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Exception lastFailure = null;
    for (long pause = 1;
        System.nanoTime() - deadline < 0;
        pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      try {
        Optional<T> value = probe.get();
        if (value.isPresent()) {
          return value.get();
        }
      } catch (IOException | SQLException e) {
        lastFailure = e;
      }
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("Interrupted while waiting for " + what, e);
      }
    }
    throw new IllegalStateException(
        "Waited " + PATIENCE.toSeconds() + " s for " + what, lastFailure);
  }
}
