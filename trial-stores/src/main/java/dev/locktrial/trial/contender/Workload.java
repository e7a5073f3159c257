package dev.locktrial.trial.contender;

import java.util.List;

/**
 * How locks are used while they are timed.
 *
 * @param threads of each client
 * @param names how many lock names the threads pick from, at random
 * @param remoteCounter whether the holder does a GET and a SET on another Redis
 */
public record Workload(String name, int clients, int threads, int names, boolean remoteCounter) {
  public static final List<Workload> ALL =
      List.of(
          new Workload("solo", 1, 1, 1, false),
          new Workload("keys", 1, 64, 10_000, false),
          new Workload("hot", 3, 32, 1, true),
          new Workload("spread", 8, 1, 1, true));

  /** The same workload with more threads and names. A workload of one thread is not scaled. */
  public Workload times(int factor) {
    return clients * threads == 1
        ? this
        : new Workload(
            name, clients, threads * factor, names == 1 ? 1 : names * factor, remoteCounter);
  }

  public boolean contends() {
    return clients > 1;
  }

  public String describe() {
    return "%s: %d x %d threads on %,d %s%s"
        .formatted(
            name,
            clients,
            threads,
            names,
            names == 1 ? "name" : "names",
            remoteCounter ? ", with a GET and a SET under the lock" : "");
  }
}
