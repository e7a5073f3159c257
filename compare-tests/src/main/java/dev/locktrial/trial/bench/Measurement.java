package dev.locktrial.trial.bench;

import dev.locktrial.support.Failures;
import dev.locktrial.trial.contender.BenchTarget;
import dev.locktrial.trial.contender.Client;
import dev.locktrial.trial.contender.Contender;
import dev.locktrial.trial.contender.Workload;
import dev.locktrial.trial.support.Closer;
import dev.locktrial.url.Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One contender on one workload: its timed runs, and the score that they give. */
final class Measurement {
  /** Lets new connections and threads settle before the clock starts. */
  private static final Duration LEAD_IN = Duration.ofMillis(300);

  private static final Duration COUNTING = Duration.ofMillis(400);

  private final Workload workload;
  private final Contender contender;
  private final ProxiedTarget proxied;
  private final Address counterServer;
  private final List<TimedRun.Sample> timed = new ArrayList<>();
  private long lostUpdates;
  private @Nullable Double roundTrips;
  private @Nullable String problem;

  private interface Step {
    void run(List<Client> clients) throws Exception;
  }

  Measurement(
      Workload workload, Contender contender, ProxiedTarget proxied, Address counterServer) {
    this.workload = workload;
    this.contender = contender;
    this.proxied = proxied;
    this.counterServer = counterServer;
  }

  void warmUp(Duration time) throws InterruptedException {
    withClients(proxied.timedTarget(), clients -> run(clients, Duration.ZERO, time));
  }

  void time(Duration time) throws InterruptedException {
    withClients(proxied.timedTarget(), clients -> timed.add(run(clients, LEAD_IN, time)));
  }

  /** Counts in a separate run, because the counting proxies would slow a timed one. */
  void countRoundTrips() throws InterruptedException {
    BenchTarget counted = proxied.countedTarget();
    if (counted != null) {
      withClients(counted, clients -> roundTrips = sendsPerCycle(clients));
    }
  }

  Score score() {
    Score.Figures figures =
        problem == null ? Score.Figures.of(timed, roundTrips, lostUpdates) : null;
    return new Score(
        workload.name(), proxied.label(), contender.name(), contender.role(), figures, problem);
  }

  private double sendsPerCycle(List<Client> clients) throws Exception {
    long before = proxied.sends();
    long cycles = run(clients, Duration.ZERO, COUNTING).allCycles();
    return (double) (proxied.sends() - before) / cycles;
  }

  private TimedRun.Sample run(List<Client> clients, Duration leadIn, Duration time)
      throws Exception {
    try (Counter counter =
        workload.remoteCounter()
            ? new Counter.OnRedis(counterServer)
            : Counter.inMemory(workload.names())) {
      TimedRun.Sample sample =
          new TimedRun(workload, proxied.timedTarget().lockKind(), namePrefix(), counter)
              .run(clients, leadIn, time);
      lostUpdates += sample.lostUpdates();
      return sample;
    }
  }

  /** Each run gets new clients, so that an idle library's threads cannot slow another library. */
  private void withClients(BenchTarget target, Step step) throws InterruptedException {
    if (problem != null) {
      return;
    }
    try (Closer opened = new Closer()) {
      List<Client> clients = new ArrayList<>();
      while (clients.size() < workload.clients()) {
        Client client = contender.opener().open(target);
        opened.add(client.connections());
        clients.add(client);
        // One cycle makes a lazy client connect, and waits for the end of any sit-out.
        client.locker().lock(namePrefix() + "-0").close();
      }
      step.run(clients);
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      problem = Failures.describe(e);
    }
  }

  private String namePrefix() {
    return proxied.timedTarget().prefix() + "-" + contender.name().replace('/', '-');
  }
}
