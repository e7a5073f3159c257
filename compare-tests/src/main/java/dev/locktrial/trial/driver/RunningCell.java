package dev.locktrial.trial.driver;

import dev.locktrial.Hazard;
import dev.locktrial.inventory.Counts;
import dev.locktrial.inventory.Stock;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Route;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.HistoryWriter;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.trial.worker.Instruction;
import dev.locktrial.url.LockUrl;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * The workers of one cell, which sell under the subject's lock, and the steps that direct them.
 * Only one thread may call it. A step that cannot be carried out throws {@link
 * IllegalStateException} with the reason.
 */
public final class RunningCell implements AutoCloseable {
  /** How often the lock must change workers. It is three times what the checkers require. */
  private static final int HANDOVERS = 30;

  /** The limit for steps that must succeed. It is long, so a busy machine changes no verdict. */
  private static final Duration LIMIT = Duration.ofSeconds(60);

  private static final Duration LIMIT_TO_LEAVE = Duration.ofSeconds(20);

  /**
   * What is sold, by how many workers, under which lock, and where the stock is.
   *
   * @param routedStock whether each worker reaches the stock through a proxy of its own
   */
  public record Setting(
      String subject,
      List<Path> classPath,
      TrialKind kind,
      LockServers servers,
      Duration term,
      int workers,
      Cluster stock,
      boolean routedStock,
      String item) {}

  private final Setting setting;
  private final WorkerPool pool;
  private final EventLog events;
  private final List<Worker> workers = new ArrayList<>();
  private int started;

  public RunningCell(Setting setting, WorkerPool pool, HistoryWriter history) {
    this.setting = setting;
    this.pool = pool;
    events = new EventLog(history);
  }

  /** Starts the workers, and returns once each has sold. A new store's sit-out is over by then. */
  public void open() throws InterruptedException {
    for (int i = 0; i < setting.workers(); i++) {
      workers.add(startWorker());
    }
    startBuying(workers);
    long opened = System.nanoTime();
    require("the workers never all sold in turn", () -> isBusy(opened, 0));
  }

  public Optional<Cluster> servers() {
    return setting.servers().current();
  }

  public LockServers lockServers() {
    return setting.servers();
  }

  /** The servers, for a fault that needs them. */
  public Cluster cluster() {
    return servers().orElseThrow();
  }

  public String item() {
    return setting.item();
  }

  public Duration term() {
    return setting.term();
  }

  /** How long to wait for a grant before concluding that none will come. */
  public Duration patience() {
    return term().multipliedBy(2).plusSeconds(10);
  }

  /** The workers, in a fixed order. A new worker takes the position of the one that it replaces. */
  public List<Worker> workers() {
    return List.copyOf(workers);
  }

  public void record(Event event) {
    events.record(event);
  }

  /**
   * Whether the lock declares that its guarantees hold under the hazards. A lock that declares
   * nothing counts as surviving all.
   */
  public boolean promisesToSurvive(Set<Hazard> hazards) {
    Event.Joined joined =
        events.latest(workers.getFirst().name(), Event.Joined.class).orElseThrow();
    Set<Hazard> exclusive = joined.exclusiveThrough();
    Set<Hazard> rising = joined.risingTokensThrough();
    return (exclusive == null || exclusive.containsAll(hazards))
        && (rising == null || rising.containsAll(hazards));
  }

  /** Returns once nobody holds or asks for the lock. */
  public void rest() throws InterruptedException {
    long asked = System.nanoTime();
    live().forEach(Worker::rest);
    for (Worker worker : live()) {
      require(
          worker.name() + " never came to rest",
          () -> hasSince(worker, Event.Resting.class, asked));
    }
  }

  /** Lets every resting worker buy again. */
  public void resume() {
    live().forEach(Worker::buy);
  }

  /** Waits for the worker to report an event stamped after {@code t}; false if none comes. */
  public boolean await(Worker worker, Class<? extends Event> kind, long t, Duration limit)
      throws InterruptedException {
    return events.await(limit, () -> hasSince(worker, kind, t));
  }

  /** Stops the worker's next holder just before its write. A resting worker starts buying again. */
  public ParkedHolder park(Worker worker) throws InterruptedException {
    return tryPark(worker, limit())
        .orElseThrow(() -> stalled(worker.name() + " never got the lock that the fault needs"));
  }

  /** Like {@link #park}, for a time when the lock may rightly grant nothing. */
  public Optional<ParkedHolder> tryPark(Worker worker, Duration limit) throws InterruptedException {
    long asked = System.nanoTime();
    worker.process.send(new Instruction.Park());
    worker.buy();
    if (events.await(limit, () -> parkedAfter(worker, asked).isPresent())) {
      return parkedAfter(worker, asked).map(parked -> new ParkedHolder(worker, parked, events));
    }
    worker.process.send(new Instruction.Proceed());
    return Optional.empty();
  }

  /** Waits for any sale from now on, and returns whether one came in time. */
  public boolean awaitSale() throws InterruptedException {
    long now = System.nanoTime();
    return events.await(patience(), () -> events.soldAfter(now));
  }

  /** Runs the cause and waits for the stock to change, by a write that no worker will report. */
  public void awaitStockChange(Runnable cause, Duration limit) throws InterruptedException {
    try (Stock stock = Stock.connect(setting.stock().url())) {
      Counts before = stock.remaining(setting.item());
      cause.run();
      long deadline = System.nanoTime() + limit.toNanos();
      while (stock.remaining(setting.item()).equals(before) && System.nanoTime() - deadline < 0) {
        Thread.sleep(10);
      }
    }
  }

  /**
   * Waits until every live worker has sold and the lock has changed workers often. It returns
   * whether that happened in time.
   */
  public boolean awaitTurns() throws InterruptedException {
    long now = System.nanoTime();
    long before = events.handovers();
    return events.await(patience(), () -> isBusy(now, before));
  }

  /** Puts a new worker in the place of each killed one. */
  public void replaceKilled() throws InterruptedException {
    for (Worker worker : workers()) {
      if (!worker.isAlive()) {
        startBuying(List.of(startInPlaceOf(worker)));
      }
    }
  }

  /** Has the worker finish its purchases and disconnect. Its process is kept for the next one. */
  public void dismiss(Worker worker) throws InterruptedException {
    worker.process.send(new Instruction.Leave());
    require(worker.name() + " never left", () -> worker.has(Event.Left.class));
    worker.retire();
    pool.giveBack(worker.process);
  }

  /**
   * Starts a worker in the place of one that is gone. It does not wait for the worker to connect,
   * which may take a whole sit-out.
   */
  public Worker startInPlaceOf(Worker gone) {
    gone.closeRoutes();
    Worker worker = startWorker();
    workers.set(workers.indexOf(gone), worker);
    return worker;
  }

  /** Has each worker record its heap. */
  public void measureHeap() {
    live().forEach(worker -> worker.process.send(new Instruction.MeasureHeap()));
  }

  /** Lets the workers finish the purchases under way. */
  public void finish() throws InterruptedException {
    live().forEach(worker -> worker.process.send(new Instruction.Leave()));
    events.await(
        LIMIT_TO_LEAVE, () -> live().stream().allMatch(each -> each.has(Event.Left.class)));
  }

  /** Kills any worker that has not left. After this, nobody sells and no event arrives. */
  @Override
  public void close() {
    for (Worker worker : live()) {
      if (worker.has(Event.Left.class)) {
        pool.giveBack(worker.process);
      } else {
        worker.kill();
      }
    }
    workers.forEach(Worker::closeRoutes);
    workers.clear();
  }

  private Worker startWorker() {
    Optional<Route> route = servers().map(Cluster::openRoute);

    Optional<Route> stockRoute =
        setting.routedStock() ? Optional.of(setting.stock().openRoute()) : Optional.empty();
    Worker worker =
        new Worker("w" + ++started, pool.take(setting.classPath()), route, stockRoute, events);
    worker.process.send(
        new Instruction.Join(
            worker.name(),
            setting.subject(),
            setting.kind(),
            route.map(Route::url).orElse(""),
            term().toMillis(),
            stockRoute
                .map(own -> LockUrl.withOptions(own.url(), "timeout=1s"))
                .orElse(setting.stock().url()),
            setting.item()));
    return worker;
  }

  private void startBuying(List<Worker> joining) throws InterruptedException {
    for (Worker worker : joining) {
      require(worker.name() + " never connected", () -> worker.has(Event.Joined.class));
    }
    if (sells()) {
      joining.forEach(Worker::buy);
    }
  }

  private boolean isBusy(long since, long handoversBefore) {
    return !sells()
        || (events.handovers() >= handoversBefore + HANDOVERS
            && live().stream().allMatch(worker -> events.soldAfter(worker.name(), since)));
  }

  /** With a latch, nobody sells: workers act only on instructions. */
  private boolean sells() {
    return setting.kind() != TrialKind.LATCH;
  }

  private Optional<Event.Parked> parkedAfter(Worker worker, long t) {
    return events.latest(worker.name(), Event.Parked.class).filter(parked -> parked.t() > t);
  }

  private boolean hasSince(Worker worker, Class<? extends Event> kind, long t) {
    return events.latest(worker.name(), kind).filter(event -> event.t() > t).isPresent();
  }

  /** The limit includes a term, because a new store may sit out for that long before it grants. */
  private Duration limit() {
    return LIMIT.plus(term());
  }

  private List<Worker> live() {
    return workers.stream().filter(Worker::isAlive).toList();
  }

  private void require(String otherwise, BooleanSupplier condition) throws InterruptedException {
    if (!events.await(limit(), condition)) {
      throw stalled(otherwise);
    }
  }

  private IllegalStateException stalled(String problem) {
    return new IllegalStateException(
        workers.stream()
            .flatMap(worker -> events.latest(worker.name(), Event.Failed.class).stream())
            .findFirst()
            .map(failed -> problem + " (" + failed.worker() + " last saw " + failed.error() + ")")
            .orElse(problem));
  }
}
