package dev.locktrial.trial.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** One timed stretch of one workload on open clients. */
final class Heat {
  /** How long threads may take to finish the cycle that they are in when time is up. */
  private static final Duration DRAIN = Duration.ofMinutes(2);

  /**
   * What one heat measured.
   *
   * @param cyclesByClient those that ended within the timed stretch
   * @param allCycles those too that fell outside it
   * @param waits in microseconds, of every wait that overlapped the stretch
   */
  record Sample(
      double cyclesPerSecond,
      List<Long> cyclesByClient,
      long allCycles,
      long lostUpdates,
      Histogram waits) {
    /** Jain's index: 1 if every client had the same share, and 1/n if one had everything. */
    double fairness() {
      double sum = cyclesByClient.stream().mapToDouble(n -> n).sum();
      double squares = cyclesByClient.stream().mapToDouble(n -> (double) n * n).sum();
      return squares == 0 ? 0 : sum * sum / (cyclesByClient.size() * squares);
    }
  }

  private record Tally(long timed, long all, Histogram waits) {}

  private record Window(long start, long end) {}

  private final Workload workload;
  private final List<String> names;
  private final Counter counter;
  private final CompletableFuture<Window> window = new CompletableFuture<>();

  Heat(Workload workload, String prefix, Counter counter) {
    this.workload = workload;
    this.counter = counter;
    this.names = IntStream.range(0, workload.names()).mapToObj(n -> prefix + "-" + n).toList();
  }

  /** Runs the threads for the lead-in and then for the timed stretch, with no break between. */
  Sample run(List<Client> clients, Duration leadIn, Duration timed) throws Exception {
    ExecutorService pool = Executors.newCachedThreadPool(Heat::daemon);
    try {
      List<Future<Tally>> threads = new ArrayList<>();
      for (Client client : clients) {
        for (int i = 0; i < workload.threads(); i++) {
          IntConsumer adder = counter.newAdder();
          SplittableRandom random = new SplittableRandom(threads.size());
          threads.add(pool.submit(() -> cycle(client, adder, random)));
        }
      }
      long start = System.nanoTime() + leadIn.toNanos();
      long end = start + timed.toNanos();
      window.complete(new Window(start, end));
      List<Tally> tallies = new ArrayList<>();
      for (Future<Tally> thread : threads) {
        tallies.add(thread.get(end + DRAIN.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS));
      }
      return sum(tallies, timed);
    } finally {
      pool.shutdownNow();
    }
  }

  @SuppressWarnings("try")
  private Tally cycle(Client client, IntConsumer adder, SplittableRandom random) throws Exception {
    Window times = window.get();
    Histogram waits = new Histogram(2);
    long timed = 0;
    long all = 0;
    long now = System.nanoTime();
    while (now - times.end < 0) {
      int name = random.nextInt(names.size());
      long grantedAt;
      try (AutoCloseable held = client.locker().lock(names.get(name))) {
        grantedAt = System.nanoTime();
        adder.accept(name);
      }
      if (grantedAt - times.start >= 0) {
        waits.recordValue(TimeUnit.NANOSECONDS.toMicros(grantedAt - now));
      }
      now = System.nanoTime();
      all++;
      timed += now - times.start >= 0 && now - times.end < 0 ? 1 : 0;
    }
    return new Tally(timed, all, waits);
  }

  private Sample sum(List<Tally> tallies, Duration timed) {
    Histogram waits = new Histogram(2);
    tallies.forEach(tally -> waits.add(tally.waits));
    List<Long> byClient = new ArrayList<>();
    for (int first = 0; first < tallies.size(); first += workload.threads()) {
      byClient.add(
          tallies.subList(first, first + workload.threads()).stream()
              .mapToLong(Tally::timed)
              .sum());
    }
    long all = tallies.stream().mapToLong(Tally::all).sum();
    double perSecond = tallies.stream().mapToLong(Tally::timed).sum() * 1e9 / timed.toNanos();
    return new Sample(perSecond, byClient, all, all - counter.total(), waits);
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    return thread;
  }
}
