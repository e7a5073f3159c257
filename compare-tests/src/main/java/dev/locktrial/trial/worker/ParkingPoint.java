package dev.locktrial.trial.worker;

import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Stops one holder between its read and its write, when a fault script asks. Thread-safe. */
final class ParkingPoint {
  private final AtomicReference<@Nullable CountDownLatch> wanted = new AtomicReference<>();
  private volatile CountDownLatch proceed = new CountDownLatch(0);

  void parkNextHolder() {
    proceed = new CountDownLatch(1);
    wanted.set(proceed);
  }

  /** Each holder calls this before its write. The one that must park gets the latch to wait for. */
  Optional<CountDownLatch> arrive() {
    return Optional.ofNullable(wanted.getAndSet(null));
  }

  void proceed() {
    wanted.set(null);
    proceed.countDown();
  }
}
