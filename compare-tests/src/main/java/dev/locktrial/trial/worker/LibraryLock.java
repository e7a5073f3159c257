package dev.locktrial.trial.worker;

import dev.locktrial.Guarantees;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The mutex of whichever backend the URL names. */
public final class LibraryLock implements TrialLock {
  private @Nullable LockService service;

  @Override
  public void connect(String url, Duration term) {
    service = LockService.builder(url).lease(term).build();
  }

  @Override
  public Optional<Held> tryAcquire(String name, Duration wait) {
    return service().mutex(name).tryAcquire(wait).map(HeldLease::new);
  }

  @Override
  public Optional<Guarantees> guarantees() {
    return Optional.of(service().guarantees());
  }

  @Override
  public void close() {
    service().close();
  }

  private LockService service() {
    return Objects.requireNonNull(service, "not connected");
  }

  private record HeldLease(Lease lease) implements Held {
    @Override
    public void release() {
      lease.close();
    }

    @Override
    public OptionalLong token() {
      return OptionalLong.of(lease.fencingToken());
    }

    @Override
    public Optional<Boolean> valid() {
      return Optional.of(lease.isValid());
    }
  }
}
