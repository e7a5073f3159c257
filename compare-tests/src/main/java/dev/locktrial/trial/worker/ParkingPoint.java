package dev.locktrial.trial.worker;

import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;

/** The scripted point at which one holder waits between its read and its write. Thread-safe. */
final class ParkingPoint {
  private final AtomicReference<Optional<CountDownLatch>> wanted =
      new AtomicReference<>(Optional.empty());
  private volatile CountDownLatch proceed = new CountDownLatch(0);

  void catchNextHolder() {
    CountDownLatch next = new CountDownLatch(1);
    proceed = next;
    wanted.set(Optional.of(next));
  }

  /** What the caller must wait for, if it is the holder to be caught. */
  Optional<CountDownLatch> arrive() {
    return wanted.getAndSet(Optional.empty());
  }

  void proceed() {
    wanted.set(Optional.empty());
    proceed.countDown();
  }
}
