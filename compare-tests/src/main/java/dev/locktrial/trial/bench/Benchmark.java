package dev.locktrial.trial.bench;

import dev.locktrial.LockException;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** One run of the benchmark. Closing it removes what it stored and stops what it started. */
public final class Benchmark implements AutoCloseable {
  private static final List<StoreKind> KINDS =
      List.of(
          new RedisKind(),
          new RedlockKind(),
          new ZooKeeperKind(),
          new PostgresKind(),
          new InProcessKind());

  /**
   * What to time.
   *
   * @param urls the user's own servers; if there are none, the run starts one of each kind
   * @param heat how long each repeat is timed; the warm-up lasts twice that
   * @param roundTrip network delay to add
   */
  public record Plan(
      List<String> urls,
      TrialKind kind,
      List<String> contenders,
      List<Workload> workloads,
      int repeats,
      Duration heat,
      Duration roundTrip) {}

  private record Field(Arena arena, List<Contender> contenders) {}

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
    return KINDS.stream().flatMap(kind -> kind.contenders().stream()).map(Contender::name).toList();
  }

  /** Throws {@link IllegalArgumentException} unless the benchmark can use the URL. */
  public static void check(String url) {
    LockUrl parsed = new LockUrl(url, Map.of());
    kindOf(parsed).check(parsed);
  }

  public BenchResults run() throws Exception {
    List<Field> fields = fields();
    Address counter = closer.add(Clusters.redis()).primary().address();
    List<Score> scores = new ArrayList<>();
    for (Workload workload : plan.workloads) {
      List<Entry> entries = new ArrayList<>();
      for (Field field : fields) {
        field.contenders.stream()
            .filter(contender -> contender.suits().test(workload))
            .forEach(
                contender -> entries.add(new Entry(workload, contender, field.arena, counter)));
      }
      race(workload, entries);
      entries.forEach(entry -> scores.add(entry.score()));
    }
    return new BenchResults(BenchResults.FORMAT, method(), plan.workloads, scores);
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  /** Contenders take turns, in an order that reverses, so that drift in the machine hits all. */
  private void race(Workload workload, List<Entry> entries) throws InterruptedException {
    progress.accept("%s: warming up %d contenders".formatted(workload.name(), entries.size()));
    for (Entry entry : entries) {
      entry.warmUp(plan.heat.multipliedBy(2));
      entry.countRoundTrips();
    }
    List<Entry> order = new ArrayList<>(entries);
    for (int repeat = 1; repeat <= plan.repeats; repeat++) {
      progress.accept("%s: repeat %d of %d".formatted(workload.name(), repeat, plan.repeats));
      for (Entry entry : order) {
        entry.time(plan.heat);
      }
      Collections.reverse(order);
    }
  }

  private List<Field> fields() throws Exception {
    List<Callable<Field>> fields = new ArrayList<>();
    for (String text : plan.urls) {
      LockUrl url = new LockUrl(text, Map.of());
      fields.add(() -> field(kindOf(url), url.toString(), url));
    }
    for (StoreKind kind : KINDS) {
      if ((plan.urls.isEmpty() || kind.schemes().isEmpty()) && !chosen(kind).isEmpty()) {
        LockUrl url = new LockUrl(kind.start(closer), Map.of());
        fields.add(() -> field(kind, kind.name(), url));
      }
    }
    progress.accept("Connecting. A store that is new to Locktrial sits out for 10 s first.");
    return sideBySide(fields);
  }

  /** The first connection to each store waits for its sit-out, so all of them wait together. */
  private static List<Field> sideBySide(List<Callable<Field>> tasks) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Field> fields = new ArrayList<>();
      for (Future<Field> field : threads.invokeAll(tasks)) {
        fields.add(field.get());
      }
      return fields;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    } finally {
      threads.shutdownNow();
    }
  }

  private Field field(StoreKind kind, String label, LockUrl url) throws Exception {
    Venue venue = new Venue(kind, url, prefix, plan.kind);
    Arena arena = new Arena(label, venue, plan.roundTrip, closer);
    // Added first, because Ctrl-C may come during the sit-out, when the store already has our data.
    AutoCloseable cleanUp = closer.add(() -> kind.cleanUp(venue));
    try {
      // The first contender is Locktrial's, which names what is wrong with a server or a password.
      kind.contenders().get(0).opener().open(venue).connections().close();
    } catch (LockException refused) {
      closer.remove(cleanUp);
      throw refused;
    }
    kind.prepare(venue);
    return new Field(arena, chosen(kind));
  }

  private List<Contender> chosen(StoreKind kind) {
    return kind.contenders().stream()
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
            plan.heat.toMillis(),
            plan.roundTrip.isZero()
                ? ""
                : ", with %s ms added to each round trip"
                    .formatted(plan.roundTrip.toNanos() / 1e6));
  }

  private static StoreKind kindOf(LockUrl url) {
    return KINDS.stream()
        .filter(kind -> kind.schemes().contains(url.scheme()))
        .findFirst()
        .orElseThrow(() ->
            new IllegalArgumentException(
                "Unknown URL scheme '%s'; the schemes are %s"
                    .formatted(
                        url.scheme(),
                        String.join(
                            ", ",
                            KINDS.stream()
                                .flatMap(kind -> kind.schemes().stream())
                                .sorted()
                                .toList()))));
  }
}
