package dev.locktrial.engine;

import dev.locktrial.LockTimeoutException;
import dev.locktrial.LockUnavailableException;
import org.jspecify.annotations.Nullable;

/** How a wait ended. Exceptions are made later, on the thread whose stack trace is of use. */
sealed interface Outcome {
  /** The lease, or else throws the refusal. */
  GrantLease leaseOrThrow();

  record Admitted(GrantLease lease) implements Outcome {
    @Override
    public GrantLease leaseOrThrow() {
      return lease;
    }
  }

  record Busy(LockName name, long waitedMillis, boolean heldByCaller) implements Outcome {
    @Override
    public GrantLease leaseOrThrow() {
      String why =
          heldByCaller
              ? "this thread took it itself, and a lease is not reentrant (withLock and asLock are)"
              : "someone else has it";
      throw new LockTimeoutException(
          "Could not take the lock %s within %d ms: %s".formatted(name, waitedMillis, why));
    }
  }

  record Unavailable(LockName name, String reason, @Nullable Throwable cause) implements Outcome {
    @Override
    public GrantLease leaseOrThrow() {
      throw new LockUnavailableException("Could not take the lock " + name + ": " + reason, cause);
    }
  }
}
