package dev.locktrial.engine;

import dev.locktrial.Lease;
import dev.locktrial.LockListener.Ending;
import dev.locktrial.LockTimeoutException;
import dev.locktrial.LockUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a wait ended. Exceptions are made later, on the thread whose stack trace is of use. */
sealed interface Outcome {
  /** The caller holds the lock: {@code lease} is the only part, or all the parts as one. */
  record Admitted(List<GrantLease> parts, Lease lease) implements Outcome {
    Admitted(List<GrantLease> parts) {
      this(parts, MultiLease.of(parts));
    }
  }

  /** Someone else had the lock for the whole wait. */
  record Busy(LockName name, Duration waited) implements Outcome {
    LockTimeoutException because(String why) {
      return new LockTimeoutException(
          "Could not take the lock %s within %d ms: %s".formatted(name, waited.toMillis(), why));
    }
  }

  /** The caller was interrupted or cancelled its future, and so never reads this outcome. */
  record Cancelled(LockName name) implements Outcome {}

  /** The store could not answer or refused the claim, or the service could not go on. */
  record Failed(Supplier<RuntimeException> exception) implements Outcome {}

  String CLOSED = "the lock service is closed";

  static Outcome closed(LockName name) {
    return unavailable(name, CLOSED, null);
  }

  static Outcome unavailable(LockName name, String reason, @Nullable Throwable cause) {
    return new Failed(() ->
        new LockUnavailableException("Could not take the lock " + name + ": " + reason, cause));
  }

  default Admitted orThrow() {
    return switch (this) {
      case Admitted admitted -> admitted;
      case Busy busy -> throw busy.because("someone else has it");
      case Cancelled(LockName name) -> unavailable(name, "the wait was cancelled", null).orThrow();
      case Failed failed -> throw failed.exception.get();
    };
  }

  default Ending ending() {
    return switch (this) {
      case Admitted _ -> Ending.ACQUIRED;
      case Busy _ -> Ending.TIMEOUT;
      case Cancelled _ -> Ending.CANCELLED;
      case Failed _ -> Ending.UNAVAILABLE;
    };
  }

  /** Releases a lease that its caller will never see, without waiting for the store. */
  default void discard() {
    if (this instanceof Admitted admitted) {
      admitted.parts.forEach(GrantLease::discard);
    }
  }

  /** The same after an {@link Error}: see {@link GrantLease#abandon}. */
  default void abandon() {
    if (this instanceof Admitted admitted) {
      GrantLease.abandon(admitted.parts);
    }
  }
}
