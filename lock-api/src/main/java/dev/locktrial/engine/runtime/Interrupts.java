package dev.locktrial.engine.runtime;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How the engine treats a thread's interrupt flag. */
public final class Interrupts {
  private Interrupts() {}

  public static void throwIfSet() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  /**
   * Runs the step with the flag cleared, and then restores it. An interrupted thread must still be
   * able to wait for the store, and on a virtual thread I/O with the flag set closes the socket.
   */
  public static <T extends @Nullable Object> T despite(Supplier<T> step) {
    boolean interrupted = Thread.interrupted();
    try {
      return step.get();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Returns whether the future ended in time. An interrupt ends the wait and stays set. */
  public static boolean awaitQuietly(Future<?> future, long nanos) {
    try {
      future.get(nanos, TimeUnit.NANOSECONDS);
      return true;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException | TimeoutException _) {
      return false;
    }
  }
}
