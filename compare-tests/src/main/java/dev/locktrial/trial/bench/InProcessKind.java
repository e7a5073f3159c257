package dev.locktrial.trial.bench;

import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** No store: all clients share a fair lock, which shows the limit that the work itself sets. */
final class InProcessKind implements StoreKind {
  static final String NAME = "in-process";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Set<String> schemes() {
    return Set.of();
  }

  @Override
  public String start(Closer closer) {
    return "memory:";
  }

  @Override
  public List<Contender> contenders() {
    Map<String, Lock> locks = new ConcurrentHashMap<>();
    return List.of(
        new Contender(
            NAME,
            Role.REFERENCE,
            Set.of(TrialKind.MUTEX, TrialKind.FAIR),
            Workload::contends,
            venue ->
                Client.ofLocks(
                    name -> locks.computeIfAbsent(name, _ -> new ReentrantLock(true)), () -> {})));
  }

  @Override
  public List<Address> proxiable(LockUrl url) {
    return List.of();
  }
}
