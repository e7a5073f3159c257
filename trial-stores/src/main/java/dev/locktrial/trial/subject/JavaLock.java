package dev.locktrial.trial.subject;

import dev.locktrial.trial.subject.TrialLock.Held;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The lock of a library that implements {@link Lock}.
 *
 * @param locks gives the lock of a name
 * @param held gives what a lock can tell its holder
 */
public record JavaLock<L extends Lock>(
    Function<String, L> locks, Function<L, Held> held, Runnable shutDown) implements TrialLock {
  @Override
  public void tryWithLock(String name, Duration wait, Consumer<Held> work)
      throws InterruptedException {
    L lock = locks.apply(name);
    if (lock.tryLock(wait.toMillis(), TimeUnit.MILLISECONDS)) {
      try {
        work.accept(held.apply(lock));
      } finally {
        lock.unlock();
      }
    }
  }

  @Override
  public void close() {
    shutDown.run();
  }
}
