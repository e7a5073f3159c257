package dev.locktrial.trial.worker;

import dev.locktrial.Guarantees;
import dev.locktrial.inventory.Purchase;
import dev.locktrial.inventory.Stock;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.subject.Catalogue;
import dev.locktrial.trial.subject.ServiceLock;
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

/** A worker's state during one cell: its lock, its stock, and the threads that buy. */
final class WorkerSession {
  /** There are two, so that passing a lock between the threads of one process is tested too. */
  private static final int BUYERS = 2;

  private static final Duration WAIT = Duration.ofSeconds(1);
  private static final Duration REST_AFTER_FAILURE = Duration.ofMillis(50);

  private final Instruction.Join join;
  private final Consumer<Event> report;
  private final TrialLock lock;
  private final Stock stock;
  private final ParkingPoint parking = new ParkingPoint();
  private final RestPoint restPoint;
  private final AtomicLong holds = new AtomicLong();
  private final List<Thread> buyers = new ArrayList<>();
  private volatile boolean leaving;

  WorkerSession(Instruction.Join join, Consumer<Event> report) throws Exception {
    this.join = join;
    this.report = report;
    restPoint =
        new RestPoint(
            BUYERS, () -> report.accept(new Event.Resting(System.nanoTime(), join.worker())));
    lock =
        Catalogue.load().open(join.subject(), join.lockUrl(), Duration.ofMillis(join.termMillis()));
    stock = Stock.connect(join.stockUrl());
    // Loads the client's classes now, so that doing so cannot use up the first hold's term.
    stock.remaining(join.item());
    TrialKind kind = join.kind();
    if (kind != TrialKind.MUTEX
        && lock.service().filter(service -> service.kinds().contains(kind.kind())).isEmpty()) {
      String reason = "the subject has no lock of the kind " + kind.label();
      report.accept(new Event.NotApplicable(System.nanoTime(), join.worker(), reason));
    }
    Optional<Guarantees> declared = lock.guarantees();
    report.accept(
        new Event.Joined(
            System.nanoTime(),
            join.worker(),
            declared.map(Guarantees::exclusiveThrough).orElse(null),
            declared.map(Guarantees::risingTokensThrough).orElse(null)));
  }

  /** Carries out an instruction, and returns whether the session goes on. */
  boolean execute(Instruction next) throws Exception {
    switch (next) {
      case Instruction.Buy _ -> {
        startBuyers();
        restPoint.end();
      }
      case Instruction.Rest _ -> restPoint.begin();
      case Instruction.Park _ -> parking.parkNextHolder();
      case Instruction.Proceed _ -> parking.proceed();
      case Instruction.Arrive arrive -> latches().arrive(arrive);
      case Instruction.Await await -> latches().await(await);
      case Instruction.MeasureHeap _ -> measureHeap();
      case Instruction.Leave _ -> leave();
      case Instruction.Join _ ->
          throw new IllegalStateException("A worker that has joined cannot " + next);
    }
    return !leaving;
  }

  private void startBuyers() {
    for (int i = buyers.size(); i < BUYERS; i++) {
      boolean second = i == 1;
      buyers.add(Thread.ofPlatform().name("buyer-" + i).start(() -> buyUntilLeaving(second)));
    }
  }

  private void buyUntilLeaving(boolean second) {
    Purchase purchase = Purchase.fromBothCounters(stock, join.item());
    while (!leaving) {
      try {
        restPoint.waitIfResting();
        long since = System.nanoTime();
        tryWithLock(second, held -> useLock(held, second, purchase, since));
      } catch (Exception e) {
        report.accept(new Event.Failed(System.nanoTime(), join.worker(), e.toString()));
        LockSupport.parkNanos(REST_AFTER_FAILURE.toNanos());
      }
    }
  }

  private void tryWithLock(boolean second, Consumer<TrialLock.Held> work) throws Exception {
    String name = join.item();
    if (join.kind() == TrialKind.MUTEX) {
      lock.tryWithLock(name, WAIT, work);
    } else {
      ServiceLock.tryWith(
          join.kind().lockOf(lock.service().orElseThrow(), name, second), name, WAIT, work);
    }
  }

  private void useLock(TrialLock.Held held, boolean second, Purchase purchase, long since) {
    String hold = join.worker() + "-" + holds.incrementAndGet();
    PurchaseAttempt attempt = new PurchaseAttempt(join.worker(), hold, held, parking, report);
    if (join.kind() == TrialKind.SEMAPHORE) {
      attempt.usePermit(since);
    } else if (join.kind() == TrialKind.READ_WRITE && second) {
      attempt.read(since);
    } else {
      attempt.buy(purchase, since);
    }
  }

  private LatchCalls latches() {
    return new LatchCalls(join.worker(), lock.service().orElseThrow(), report, () -> leaving);
  }

  private void measureHeap() {
    System.gc();
    // The usage is read as of the end of that collection, because the buyers keep
    // allocating.
    long bytes =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .map(MemoryPoolMXBean::getCollectionUsage)
            .filter(Objects::nonNull)
            .mapToLong(MemoryUsage::getUsed)
            .sum();
    report.accept(new Event.Heap(System.nanoTime(), join.worker(), bytes));
  }

  private void leave() throws Exception {
    leaving = true;
    restPoint.end();
    parking.proceed();
    for (Thread buyer : buyers) {
      buyer.join();
    }
    lock.close();
    stock.close();
    report.accept(new Event.Left(System.nanoTime(), join.worker()));
  }
}
