package dev.locktrial.trial.bench;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.trial.contender.BenchStore;
import dev.locktrial.trial.contender.Client;
import dev.locktrial.trial.contender.Contender;
import dev.locktrial.trial.contender.Role;
import dev.locktrial.trial.contender.Workload;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** All clients share a fair lock in this JVM, which shows the best that the work itself allows. */
final class InProcessStore implements BenchStore {
  private static final String NAME = "in-process";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Set<String> schemes() {
    return Set.of();
  }

  @Override
  public Optional<Cluster> startForBenchmark() {
    return Optional.empty();
  }

  @Override
  public List<OwnBackend> backends() {
    return List.of();
  }

  @Override
  public List<Contender> peers() {
    Map<String, Lock> locks = new ConcurrentHashMap<>();
    return List.of(
        new Contender(
            NAME,
            Role.REFERENCE,
            Set.of(TrialKind.MUTEX, TrialKind.FAIR),
            Workload::contends,
            _ ->
                Client.ofLocks(
                    name -> locks.computeIfAbsent(name, _ -> new ReentrantLock(true)), () -> {})));
  }

  @Override
  public List<Address> proxiable(LockUrl url) {
    return List.of();
  }
}
