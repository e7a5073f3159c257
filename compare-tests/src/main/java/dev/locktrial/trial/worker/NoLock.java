package dev.locktrial.trial.worker;

import java.time.Duration;
import java.util.Optional;

/** Admits everyone: the control, which shows that the trial can catch an oversell. */
public final class NoLock implements TrialLock {
  @Override
  public void connect(String url, Duration term) {}

  @Override
  public Optional<Held> tryAcquire(String name, Duration wait) {
    return Optional.of(() -> {});
  }
}
