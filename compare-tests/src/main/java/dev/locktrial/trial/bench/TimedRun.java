package dev.locktrial.trial.bench;

import dev.locktrial.trial.contender.Client;
import dev.locktrial.trial.contender.Workload;
import dev.locktrial.trial.subject.TrialKind;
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

/** Runs one workload on open clients for a given time, and measures it. */
final class TimedRun {
  /** How long threads may take to finish the cycle that they are in when time is up. */
  private static final Duration DRAIN = Duration.ofMinutes(2);

  private static final int READ_PERCENT = 90;

  /**
   * What one run measured.
   *
   * @param cyclesByClient the cycles that ended within the timed period
   * @param allCycles every cycle, including those outside the timed period
   * @param lostUpdates updates that were lost, plus holders that a shared lock should have kept out
   * @param waits in microseconds, of every wait that overlapped the timed period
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

  private record Tally(long timed, long all, long added, Histogram waits) {}

  private record Window(long start, long end) {}

  private final Workload workload;
  private final List<String> names;
  private final TrialKind kind;
  private final Counter counter;
  private final HolderCount holders;
  private final CompletableFuture<Window> window = new CompletableFuture<>();

  TimedRun(Workload workload, TrialKind kind, String prefix, Counter counter) {
    this.kind = kind;
    this.holders = new HolderCount(kind, workload.names());
    this.workload = workload;
    this.counter = counter;
    this.names = IntStream.range(0, workload.names()).mapToObj(n -> prefix + "-" + n).toList();
  }

  /** Runs the threads through the unmeasured lead-in, and straight on through the timed period. */
  Sample run(List<Client> clients, Duration leadIn, Duration timed) throws Exception {
    ExecutorService pool = Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
    try {
      List<Future<Tally>> threads = new ArrayList<>();
      for (Client client : clients) {
        for (int i = 0; i < workload.threads(); i++) {
          IntConsumer adder = counter.newAdder();
          IntConsumer reader = isShared() ? counter.newReader() : adder;
          SplittableRandom random = new SplittableRandom(threads.size());
          threads.add(pool.submit(() -> cycle(client, adder, reader, random)));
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

  private Tally cycle(Client client, IntConsumer adder, IntConsumer reader, SplittableRandom random)
      throws Exception {
    Window times = window.get();
    Histogram waits = new Histogram(2);
    long timed = 0;
    long all = 0;
    long added = 0;
    long now = System.nanoTime();
    while (now - times.end < 0) {
      int name = random.nextInt(names.size());
      long grantedAt;
      boolean shares =
          kind == TrialKind.SEMAPHORE
              || (kind == TrialKind.READ_WRITE && random.nextInt(100) < READ_PERCENT);
      try (var _ = (shares ? client.reader() : client.locker()).lock(names.get(name))) {
        grantedAt = System.nanoTime();
        if (isShared()) {
          holders.count(name, shares, shares ? reader : adder);
        } else if (kind != TrialKind.LATCH) {
          adder.accept(name);
        }
        added += shares || kind == TrialKind.LATCH ? 0 : 1;
      }
      if (grantedAt - times.start >= 0) {
        waits.recordValue(TimeUnit.NANOSECONDS.toMicros(grantedAt - now));
      }
      now = System.nanoTime();
      all++;
      timed += now - times.start >= 0 && now - times.end < 0 ? 1 : 0;
    }
    return new Tally(timed, all, added, waits);
  }

  private boolean isShared() {
    return kind == TrialKind.SEMAPHORE || kind == TrialKind.READ_WRITE;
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
    long lost = tallies.stream().mapToLong(Tally::added).sum() - counter.total();
    return new Sample(perSecond, byClient, all, lost + holders.excess(), waits);
  }
}
