package dev.locktrial.trial.contender;

import dev.locktrial.LockService;
import dev.locktrial.spi.Backend;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A store as the benchmark uses it. A {@code StorePlugin} implements this too, to be timed. */
public interface BenchStore {
  /**
   * A backend of Locktrial, with default settings.
   *
   * @param service says how to connect, and keeps the backend's data under the target's prefix
   */
  record OwnBackend(
      String name, Backend backend, Function<BenchTarget, LockService.Builder> service) {}

  /** The store's label in the results. */
  String name();

  /** The schemes of the URLs that {@code bench --url} takes for this store. */
  Set<String> schemes();

  /** Starts servers for a run that was given no URL. */
  Cluster startForBenchmark();

  /** At least one. The first is connected before any peer, to check the servers. */
  List<OwnBackend> backends();

  /** The locks that the backends are compared with. */
  List<Contender> peers();

  /**
   * The addresses to put proxies in front of, in order to count and delay the traffic. It is empty
   * if clients would go around a proxy, or refuse it.
   */
  List<Address> proxiable(LockUrl url);

  /** Throws {@link IllegalArgumentException} for options that the peers could not be given too. */
  default void check(LockUrl url) {}

  /** Creates what the peers need, such as their tables. */
  default void prepare(BenchTarget target) {}

  /** Removes everything that has the run's prefix. */
  default void cleanUp(BenchTarget target) throws Exception {}
}
