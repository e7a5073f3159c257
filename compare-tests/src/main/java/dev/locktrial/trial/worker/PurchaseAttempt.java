package dev.locktrial.trial.worker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.locktrial.inventory.Counts;
import dev.locktrial.inventory.Purchase;
import dev.locktrial.inventory.Receipt;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.trial.subject.TrialLock;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One purchase under one hold, reported step by step.
 *
 * <p>The checkers rely on two orderings. An event's time is read before the lock is asked whether
 * it is valid, and {@code releasing} is reported before the release.
 */
final class PurchaseAttempt {
  /** The time between a holder's read and its write. Without a lock, a race is then certain. */
  private static final long WORK_MILLIS = 1;

  private static final long CHECK_EVERY_MILLIS = 10;

  private final String worker;
  private final String hold;
  private final TrialLock.Held held;
  private final ParkingPoint parking;
  private final Consumer<Event> report;
  private @Nullable Counts read;

  PurchaseAttempt(
      String worker,
      String hold,
      TrialLock.Held held,
      ParkingPoint parking,
      Consumer<Event> report) {
    this.worker = worker;
    this.hold = hold;
    this.held = held;
    this.parking = parking;
    this.report = report;
  }

  /** Buys one item under the lock, which was asked for at {@code since}. */
  void buy(Purchase purchase, long since) {
    long acquired = System.nanoTime();
    OptionalLong token = held.token();
    Long reported = token.isPresent() ? token.getAsLong() : null;
    whileHeld(
        new Event.Acquired(acquired, worker, hold, reported, since, ask()),
        () -> reportWrites(purchase.buy(token, this::beforeWrite)));
  }

  /** A reader changes nothing. Faults are aimed at writers, so it is never parked. */
  void read(long since) {
    whileHeld(
        new Event.Acquired(System.nanoTime(), worker, hold, null, since, ask(), true, null),
        () -> work(WORK_MILLIS, false));
  }

  /** A semaphore's holders would oversell by design, so they only hold, long enough to overlap. */
  void usePermit(long since) {
    whileHeld(
        new Event.Acquired(
            System.nanoTime(), worker, hold, null, since, ask(), null, TrialKind.PERMITS),
        () -> work(5 * WORK_MILLIS, true));
  }

  private void whileHeld(Event.Acquired acquired, Runnable work) {
    report.accept(acquired);
    try {
      work.run();
    } finally {
      long releasing = System.nanoTime();
      report.accept(new Event.Releasing(releasing, worker, hold, ask()));
    }
  }

  private void beforeWrite(Counts counts) {
    read = counts;
    work(WORK_MILLIS, true);
  }

  private void work(long millis, boolean mayPark) {
    try {
      Thread.sleep(millis);
      if (!checkValidity()) {
        throw new IllegalStateException("the lock was lost, so the holder did not write");
      }
      Optional<CountDownLatch> proceed = mayPark ? parking.arrive() : Optional.empty();
      if (proceed.isPresent()) {
        park(proceed.get());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted before the write", e);
    }
  }

  /**
   * The holder will write whatever the lock says from now on. It keeps asking only for the history,
   * which shows whether the lock wrongly claims to be held.
   */
  private void park(CountDownLatch proceed) throws InterruptedException {
    report.accept(new Event.Parked(System.nanoTime(), worker, hold));
    while (!proceed.await(CHECK_EVERY_MILLIS, MILLISECONDS)) {
      checkValidity();
    }
    checkValidity();
  }

  private boolean checkValidity() {
    long before = System.nanoTime();
    Boolean valid = ask();
    if (valid == null) {
      return true;
    }
    report.accept(new Event.Checked(before, worker, hold, valid));
    return valid;
  }

  private @Nullable Boolean ask() {
    try {
      return held.valid().orElse(null);
    } catch (RuntimeException noAnswer) {
      // A lock that asks its store can fail here. That counts as a no, since the holder got
      // no yes.
      return false;
    }
  }

  private void reportWrites(Receipt receipt) {
    Counts counts = Objects.requireNonNull(read);
    Event.Write plain = new Event.Write(counts.plain(), receipt.plain());
    Event.Write fenced =
        receipt.fenced().map(outcome -> new Event.Write(counts.fenced(), outcome)).orElse(null);
    report.accept(new Event.Wrote(System.nanoTime(), worker, hold, plain, fenced));
  }
}
