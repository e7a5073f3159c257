package dev.locktrial.trial.stage;

import dev.locktrial.Hazard;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Route;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.HistoryWriter;
import dev.locktrial.trial.worker.Order;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * The workers of one cell, selling under the subject's lock. One thread directs it. A step that
 * cannot be carried out throws {@link IllegalStateException} with the reason.
 */
public final class Stage implements AutoCloseable {
  private static final int WORKERS = 3;

  /** Three times what the checkers ask for as proof of contention. */
  private static final int HANDOVERS = 30;

  /** For steps that must succeed. It is long, so that a busy machine changes no verdict. */
  private static final Duration LIMIT = Duration.ofSeconds(60);

  private static final Duration LIMIT_TO_LEAVE = Duration.ofSeconds(20);

  /** What is sold, under which lock, and where the stock is. */
  public record Setting(
      Subject subject, Optional<Cluster> cluster, Duration term, String stockUrl, String item) {}

  private final Setting setting;
  private final Crew crew;
  private final Journal journal;
  private final List<Worker> workers = new ArrayList<>();
  private int hired;

  public Stage(Setting setting, Crew crew, HistoryWriter history) {
    this.setting = setting;
    this.crew = crew;
    journal = new Journal(history);
  }

  /** Returns once every worker has sold, and so once a new store has sat out. */
  public void open() throws InterruptedException {
    for (int i = 0; i < WORKERS; i++) {
      workers.add(hire());
    }
    startBuying(workers);
    long opened = System.nanoTime();
    require("the workers never all sold in turn", () -> isBusy(opened, 0));
  }

  public Optional<Cluster> servers() {
    return setting.cluster();
  }

  /** The servers, for a fault that needs them. */
  public Cluster cluster() {
    return servers().orElseThrow();
  }

  public Duration term() {
    return setting.term();
  }

  /** The workers, each in a fixed place that its replacement takes over. */
  public List<Worker> workers() {
    return List.copyOf(workers);
  }

  public void record(Event event) {
    journal.record(event);
  }

  /** Whether the lock declares all its guarantees under the hazards, or declares none at all. */
  public boolean promisesToSurvive(Set<Hazard> hazards) {
    Event.Joined joined = journal.latest(workers.get(0).name(), Event.Joined.class).orElseThrow();
    Set<Hazard> exclusive = joined.exclusiveThrough();
    Set<Hazard> rising = joined.risingTokensThrough();
    return (exclusive == null || exclusive.containsAll(hazards))
        && (rising == null || rising.containsAll(hazards));
  }

  /** Stops the worker's next holder just before its write. */
  public Holder park(Worker worker) throws InterruptedException {
    return tryPark(worker, LIMIT)
        .orElseThrow(() -> stalled(worker.name() + " never got the lock to be struck with"));
  }

  /** Like {@link #park}, for a time when the lock may rightly grant nothing. */
  public Optional<Holder> tryPark(Worker worker, Duration limit) throws InterruptedException {
    long asked = System.nanoTime();
    worker.process.send(new Order.Park());
    if (journal.await(limit, () -> parkedAfter(worker, asked).isPresent())) {
      return parkedAfter(worker, asked).map(parked -> new Holder(worker, parked, journal));
    }
    worker.process.send(new Order.Proceed());
    return Optional.empty();
  }

  /** Waits for any sale from now on, and returns whether one came in time. */
  public boolean awaitSale(Duration limit) throws InterruptedException {
    long now = System.nanoTime();
    return journal.await(limit, () -> journal.soldAfter(now));
  }

  /** Waits for every live worker to take turns, and returns whether they did in time. */
  public boolean awaitTurns(Duration limit) throws InterruptedException {
    long now = System.nanoTime();
    long before = journal.handovers();
    return journal.await(limit, () -> isBusy(now, before));
  }

  /** Puts a new worker in the place of each killed one. */
  public void replaceKilled() throws InterruptedException {
    for (int i = 0; i < workers.size(); i++) {
      if (!workers.get(i).isAlive()) {
        workers.get(i).closeRoute();
        workers.set(i, hire());
        startBuying(List.of(workers.get(i)));
      }
    }
  }

  /** Has each worker record its heap. */
  public void weigh() {
    live().forEach(worker -> worker.process.send(new Order.Weigh()));
  }

  /** Lets the workers finish the purchases under way. */
  public void finish() throws InterruptedException {
    live().forEach(worker -> worker.process.send(new Order.Leave()));
    journal.await(
        LIMIT_TO_LEAVE, () -> live().stream().allMatch(each -> each.has(Event.Left.class)));
  }

  /** Kills any worker that has not left. After this, nobody sells and no event arrives. */
  @Override
  public void close() {
    for (Worker worker : live()) {
      if (worker.has(Event.Left.class)) {
        crew.giveBack(worker.process);
      } else {
        worker.kill();
      }
    }
    workers.clear();
  }

  private Worker hire() {
    Optional<Route> route = setting.cluster().map(Cluster::openRoute);
    Subject subject = setting.subject();
    Worker worker = new Worker("w" + ++hired, crew.take(), route, journal);
    worker.process.send(
        new Order.Join(
            worker.name(),
            subject.lock().getName(),
            subject.url().of(route.map(Route::url).orElse(""), term()),
            term().toMillis(),
            setting.stockUrl(),
            setting.item()));
    return worker;
  }

  private void startBuying(List<Worker> joining) throws InterruptedException {
    for (Worker worker : joining) {
      require(worker.name() + " never connected", () -> worker.has(Event.Joined.class));
    }
    joining.forEach(worker -> worker.process.send(new Order.Buy()));
  }

  private boolean isBusy(long since, long handoversBefore) {
    return journal.handovers() >= handoversBefore + HANDOVERS
        && live().stream().allMatch(worker -> journal.soldAfter(worker.name(), since));
  }

  private Optional<Event.Parked> parkedAfter(Worker worker, long t) {
    return journal.latest(worker.name(), Event.Parked.class).filter(parked -> parked.t() > t);
  }

  private List<Worker> live() {
    return workers.stream().filter(Worker::isAlive).toList();
  }

  private void require(String otherwise, BooleanSupplier condition) throws InterruptedException {
    if (!journal.await(LIMIT, condition)) {
      throw stalled(otherwise);
    }
  }

  private IllegalStateException stalled(String problem) {
    return new IllegalStateException(
        workers.stream()
            .flatMap(worker -> journal.latest(worker.name(), Event.Failed.class).stream())
            .findFirst()
            .map(failed -> problem + " (" + failed.worker() + " last saw " + failed.error() + ")")
            .orElse(problem));
  }
}
