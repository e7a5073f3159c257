package dev.locktrial.trial.worker;

import dev.locktrial.Guarantees;
import dev.locktrial.inventory.Purchase;
import dev.locktrial.inventory.Stock;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.subject.Leases;
import dev.locktrial.trial.subject.Subjects;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.trial.subject.TrialLock;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** A worker's part in one cell: its lock, its stock, and the threads that buy. */
final class Shift {
  /** More than one, so that a lock's hand-off between local threads is on trial too. */
  private static final int BUYERS = 2;

  private static final Duration WAIT = Duration.ofSeconds(1);
  private static final Duration REST_AFTER_FAILURE = Duration.ofMillis(50);

  private final Order.Join order;
  private final Consumer<Event> report;
  private final TrialLock lock;
  private final Stock stock;
  private final Parking parking = new Parking();
  private final Recess recess;
  private final AtomicLong holds = new AtomicLong();
  private final List<Thread> buyers = new ArrayList<>();
  private volatile boolean leaving;

  Shift(Order.Join order, Consumer<Event> report) throws Exception {
    this.order = order;
    this.report = report;
    recess =
        new Recess(
            BUYERS, () -> report.accept(new Event.Resting(System.nanoTime(), order.worker())));
    lock = Subjects.newLock(order.subject());
    lock.connect(order.lockUrl(), Duration.ofMillis(order.termMillis()));
    stock = Stock.connect(order.stockUrl());
    // Loads the client's classes now, so that doing so cannot use up the first hold's term.
    stock.remaining(order.item());
    TrialKind kind = order.kind();
    if (kind != TrialKind.MUTEX
        && lock.service().filter(service -> service.kinds().contains(kind.kind())).isEmpty()) {
      String reason = "the subject has no lock of the kind " + kind.label();
      report.accept(new Event.NotApplicable(System.nanoTime(), order.worker(), reason));
    }
    Optional<Guarantees> declared = lock.guarantees();
    report.accept(
        new Event.Joined(
            System.nanoTime(),
            order.worker(),
            declared.map(Guarantees::exclusiveThrough).orElse(null),
            declared.map(Guarantees::risingTokensThrough).orElse(null)));
  }

  /** Carries out an order, and returns whether the shift goes on. */
  boolean obey(Order next) throws Exception {
    switch (next) {
      case Order.Buy _ -> {
        startBuyers();
        recess.end();
      }
      case Order.Rest _ -> recess.begin();
      case Order.Park _ -> parking.catchNextHolder();
      case Order.Proceed _ -> parking.proceed();
      case Order.Arrive arrive -> latches().arrive(arrive);
      case Order.Await await -> latches().await(await);
      case Order.Weigh _ -> weigh();
      case Order.Leave _ -> leave();
      case Order.Join _ ->
          throw new IllegalStateException("A worker that has joined cannot " + next);
    }
    return !leaving;
  }

  private void startBuyers() {
    for (int i = buyers.size(); i < BUYERS; i++) {
      boolean second = i == 1;
      Thread buyer = new Thread(() -> buyUntilLeaving(second), "buyer-" + i);
      buyers.add(buyer);
      buyer.start();
    }
  }

  private void buyUntilLeaving(boolean second) {
    Purchase purchase = Purchase.fromBothCounters(stock, order.item());
    while (!leaving) {
      try {
        recess.pass();
        long since = System.nanoTime();
        tryWithLock(second, held -> visit(held, second, purchase, since));
      } catch (Exception e) {
        report.accept(new Event.Failed(System.nanoTime(), order.worker(), e.toString()));
        LockSupport.parkNanos(REST_AFTER_FAILURE.toNanos());
      }
    }
  }

  private void tryWithLock(boolean second, Consumer<TrialLock.Held> work) throws Exception {
    String name = order.item();
    if (order.kind() == TrialKind.MUTEX) {
      lock.tryWithLock(name, WAIT, work);
    } else {
      Leases.tryWith(
          order.kind().lockOf(lock.service().orElseThrow(), name, second), name, WAIT, work);
    }
  }

  private void visit(TrialLock.Held held, boolean second, Purchase purchase, long since) {
    String hold = order.worker() + "-" + holds.incrementAndGet();
    Visit visit = new Visit(order.worker(), hold, held, parking, report);
    if (order.kind() == TrialKind.SEMAPHORE) {
      visit.usePermit(since);
    } else if (order.kind() == TrialKind.READ_WRITE && second) {
      visit.read(since);
    } else {
      visit.buy(purchase, since);
    }
  }

  private LatchCalls latches() {
    return new LatchCalls(order.worker(), lock.service().orElseThrow(), report, () -> leaving);
  }

  private void weigh() {
    System.gc();
    // As the collector left it: the buyers have been allocating since.
    long bytes =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .map(MemoryPoolMXBean::getCollectionUsage)
            .filter(Objects::nonNull)
            .mapToLong(MemoryUsage::getUsed)
            .sum();
    report.accept(new Event.Heap(System.nanoTime(), order.worker(), bytes));
  }

  private void leave() throws Exception {
    leaving = true;
    recess.end();
    parking.proceed();
    for (Thread buyer : buyers) {
      buyer.join();
    }
    lock.close();
    stock.close();
    report.accept(new Event.Left(System.nanoTime(), order.worker()));
  }
}
