package dev.locktrial.trial.subject;

import dev.locktrial.DistributedLock;
import dev.locktrial.Guarantees;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** The mutexes of a {@link LockService}. Closing it closes the service. */
public record ServiceLock(LockService locks) implements TrialLock {
  /** Does what {@link TrialLock#tryWithLock} does, with a lock of any kind. */
  public static void tryWith(
      DistributedLock lock, String name, Duration wait, Consumer<Held> work) {
    lock.tryAcquire(wait)
        .ifPresent(lease -> {
          try (lease) {
            work.accept(new HeldLease(lease, OptionalLong.of(lease.fencingToken(name))));
          }
        });
  }

  @Override
  public void tryWithLock(String name, Duration wait, Consumer<Held> work) {
    tryWith(locks.mutex(name), name, wait, work);
  }

  @Override
  public Optional<LockService> service() {
    return Optional.of(locks);
  }

  @Override
  public Optional<Guarantees> guarantees() {
    return Optional.of(locks.guarantees());
  }

  @Override
  public void close() {
    locks.close();
  }

  private record HeldLease(Lease lease, OptionalLong token) implements Held {
    @Override
    public Optional<Boolean> valid() {
      return Optional.of(lease.isValid());
    }
  }
}
