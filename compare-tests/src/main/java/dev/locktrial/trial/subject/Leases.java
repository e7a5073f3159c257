package dev.locktrial.trial.subject;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Puts a lock of our own API to a trial's use. */
public final class Leases {
  private Leases() {}

  /** As {@link TrialLock#tryWithLock}, with the token of the given name. */
  public static void tryWith(
      DistributedLock lock, String name, Duration wait, Consumer<TrialLock.Held> work) {
    Optional<Lease> taken = lock.tryAcquire(wait);
    if (taken.isPresent()) {
      try (Lease lease = taken.get()) {
        work.accept(new HeldLease(lease, OptionalLong.of(lease.fencingToken(name))));
      }
    }
  }

  private record HeldLease(Lease lease, OptionalLong token) implements TrialLock.Held {
    @Override
    public Optional<Boolean> valid() {
      return Optional.of(lease.isValid());
    }
  }
}
