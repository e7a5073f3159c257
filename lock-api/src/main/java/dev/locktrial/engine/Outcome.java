package dev.locktrial.engine;

import dev.locktrial.LockTimeoutException;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.spi.Mode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a wait ended. Exceptions are made later, on the thread whose stack trace is of use. */
sealed interface Outcome {
  /** The lease, or else throws the refusal. */
  EngineLease leaseOrThrow();

  /** Releases the lease, if there is one. */
  default void discard() {}

  record Admitted(EngineLease lease) implements Outcome {
    @Override
    public EngineLease leaseOrThrow() {
      return lease;
    }

    @Override
    public void discard() {
      lease.discard();
    }
  }

  record Busy(LockName name, Duration waited) implements Outcome {
    @Override
    public EngineLease leaseOrThrow() {
      throw because("someone else has it");
    }

    LockTimeoutException because(String why) {
      return new LockTimeoutException(
          "Could not take the lock %s within %d ms: %s".formatted(name, waited.toMillis(), why));
    }
  }

  record Unavailable(LockName name, String reason, @Nullable Throwable cause) implements Outcome {
    @Override
    public EngineLease leaseOrThrow() {
      throw new LockUnavailableException("Could not take the lock " + name + ": " + reason, cause);
    }
  }

  /** An {@link Error} cut the wait short. */
  record Failed(Throwable error) implements Outcome {
    @Override
    public EngineLease leaseOrThrow() {
      throw new LockUnavailableException("Could not take a lock: " + error, error);
    }
  }

  /** The write lease that was to be downgraded is gone. */
  record Lost(GrantLease sponsor) implements Outcome {
    @Override
    public EngineLease leaseOrThrow() {
      throw sponsor.lost();
    }
  }

  /** Others use the semaphore or latch with another count. */
  record Disagreed(Target target, int theirs) implements Outcome {
    @Override
    public EngineLease leaseOrThrow() {
      throw refusal();
    }

    IllegalStateException refusal() {
      String pattern =
          target.mode().rule() == Mode.Rule.LATCH
              ? "The latch %s is in use with a count of %d, and was asked for with %d"
              : "The semaphore %s is in use with %d permits, and was asked for with %d";
      return new IllegalStateException(
          pattern.formatted(target.name(), theirs, target.mode().count())
              + ". Every client must give the same number");
    }
  }
}
