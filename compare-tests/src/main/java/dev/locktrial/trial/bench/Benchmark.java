package dev.locktrial.trial.bench;

import dev.locktrial.LockException;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.trial.contender.BenchStore;
import dev.locktrial.trial.contender.BenchTarget;
import dev.locktrial.trial.contender.Client;
import dev.locktrial.trial.contender.Contender;
import dev.locktrial.trial.contender.Role;
import dev.locktrial.trial.contender.Workload;
import dev.locktrial.trial.subject.Catalogue;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.trial.support.Closer;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** One run of the benchmark. Closing it removes what it stored and stops what it started. */
public final class Benchmark implements AutoCloseable {

  /**
   * What to time.
   *
   * @param urls the user's own servers; if there are none, the run starts servers for each store
   * @param duration how long each repeat is timed; the warm-up lasts twice that
   * @param roundTrip network delay to add
   */
  public record Plan(
      List<String> urls,
      TrialKind kind,
      List<String> contenders,
      List<Workload> workloads,
      int repeats,
      Duration duration,
      Duration roundTrip) {}

  private static final String IN_PROCESS = "in-process";

  private record ReadyStore(ProxiedTarget proxied, List<Contender> contenders) {}

  private final Plan plan;
  private final Consumer<String> progress;
  private final Closer closer = new Closer();
  private final String prefix =
      "locktrial_bench_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());

  public Benchmark(Plan plan, Consumer<String> progress) {
    this.plan = plan;
    this.progress = progress;
  }

  /** Every contender's name. One with a slash is a backend through another interface. */
  public static List<String> contenderNames() {
    return Stream.concat(stores().stream().flatMap(Benchmark::contendersOf), Stream.of(inProcess()))
        .map(Contender::name)
        .toList();
  }

  /** Throws {@link IllegalArgumentException} unless the benchmark can use the URL. */
  public static void check(String url) {
    LockUrl parsed = new LockUrl(url, Map.of());
    storeOf(parsed).check(parsed);
  }

  public BenchResults run() throws Exception {
    List<ReadyStore> stores = connect();
    Address counter = closer.add(Clusters.redis()).primary().address();
    List<Score> scores = new ArrayList<>();
    for (Workload workload : plan.workloads) {
      List<Measurement> measurements = new ArrayList<>();
      for (ReadyStore store : stores) {
        store.contenders.stream()
            .filter(contender -> contender.suits().test(workload))
            .forEach(contender ->
                measurements.add(new Measurement(workload, contender, store.proxied, counter)));
      }
      measure(workload, measurements);
      measurements.forEach(measurement -> scores.add(measurement.score()));
    }
    return new BenchResults(BenchResults.FORMAT, method(), plan.workloads, scores);
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  /**
   * Contenders take turns, in an order that reverses with each repeat, so that a machine which
   * slows down over time affects all alike.
   */
  private void measure(Workload workload, List<Measurement> measurements)
      throws InterruptedException {
    progress.accept("%s: warming up %d contenders".formatted(workload.name(), measurements.size()));
    for (Measurement measurement : measurements) {
      measurement.warmUp(plan.duration.multipliedBy(2));
      measurement.countRoundTrips();
    }

    for (int repeat = 1; repeat <= plan.repeats; repeat++) {
      progress.accept("%s: repeat %d of %d".formatted(workload.name(), repeat, plan.repeats));
      for (Measurement measurement : repeat % 2 == 1 ? measurements : measurements.reversed()) {
        measurement.time(plan.duration);
      }
    }
  }

  private List<ReadyStore> connect() throws Exception {
    List<Callable<ReadyStore>> tasks = new ArrayList<>();
    for (String text : plan.urls) {
      LockUrl url = new LockUrl(text, Map.of());
      tasks.add(() -> prepare(storeOf(url), url.toString(), url));
    }
    for (BenchStore store : stores()) {
      if (plan.urls.isEmpty() && !chosen(contendersOf(store)).isEmpty()) {
        String url = closer.add(store.startForBenchmark()).url();
        tasks.add(() -> prepare(store, store.name(), new LockUrl(url, Map.of())));
      }
    }
    progress.accept("Connecting. A store that is new to Locktrial sits out for 10 s first.");
    // The first connection to each store waits for its sit-out, so all connect at once.
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<ReadyStore> ready = new ArrayList<>();
      for (Future<ReadyStore> store : threads.invokeAll(tasks)) {
        ready.add(store.get());
      }
      BenchTarget memory = new BenchTarget(new LockUrl("memory:", Map.of()), prefix, plan.kind);
      ready.add(
          new ReadyStore(
              new ProxiedTarget(IN_PROCESS, memory, List.of(), false),
              chosen(Stream.of(inProcess()))));
      return ready;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    } finally {
      threads.shutdownNow();
    }
  }

  private ReadyStore prepare(BenchStore store, String label, LockUrl url) throws Exception {
    BenchTarget target = new BenchTarget(url, prefix, plan.kind);
    List<FaultProxy> proxies =
        store.proxiable(url).stream()
            .map(server -> closer.add(FaultProxy.to(server, plan.roundTrip)))
            .toList();
    ProxiedTarget proxied = new ProxiedTarget(label, target, proxies, !plan.roundTrip.isZero());
    // Added first, because Ctrl-C may come during the sit-out, when the store already has our data.
    AutoCloseable cleanUp = closer.add(() -> store.cleanUp(target));
    try {
      // Locktrial connects before any peer, because it says what is wrong with a server or
      // password.
      store.backends().getFirst().service().apply(target).build().close();
    } catch (LockException refused) {
      closer.remove(cleanUp);
      throw refused;
    }
    store.prepare(target);
    return new ReadyStore(proxied, chosen(contendersOf(store)));
  }

  private List<Contender> chosen(Stream<Contender> contenders) {
    return contenders
        .filter(one -> plan.contenders.contains(one.name()) && one.kinds().contains(plan.kind))
        .toList();
  }

  private String method() {
    return "Kind: %s. %d cores, %s %s, Java %s. Median of %d repeats of %d ms%s."
        .formatted(
            plan.kind.label(),
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            System.getProperty("java.version"),
            plan.repeats,
            plan.duration.toMillis(),
            plan.roundTrip.isZero()
                ? ""
                : ", with %s ms added to each round trip"
                    .formatted(plan.roundTrip.toNanos() / 1e6));
  }

  private static List<BenchStore> stores() {
    return Catalogue.load().plugins().stream()
        .filter(BenchStore.class::isInstance)
        .map(BenchStore.class::cast)
        .toList();
  }

  /** All clients share a fair lock in this JVM, which shows the best that the work allows. */
  private static Contender inProcess() {
    Map<String, Lock> locks = new ConcurrentHashMap<>();
    Function<String, Lock> lockOf =
        name -> locks.computeIfAbsent(name, _ -> new ReentrantLock(true));
    return new Contender(
        IN_PROCESS,
        Role.REFERENCE,
        Set.of(TrialKind.MUTEX, TrialKind.FAIR),
        Workload::contends,
        _ -> Client.ofLocks(lockOf, () -> {}));
  }

  private static Stream<Contender> contendersOf(BenchStore store) {
    return Stream.concat(
        store.backends().stream().flatMap(BackendContenders::everyInterface),
        store.peers().stream());
  }

  private static BenchStore storeOf(LockUrl url) {
    Map<String, BenchStore> byScheme = new TreeMap<>();
    stores().forEach(store -> store.schemes().forEach(name -> byScheme.putIfAbsent(name, store)));
    BenchStore store = byScheme.get(url.scheme());
    if (store == null) {
      throw new IllegalArgumentException(
          "Unknown URL scheme '%s'; the schemes are %s"
              .formatted(url.scheme(), String.join(", ", byScheme.keySet())));
    }
    return store;
  }
}
