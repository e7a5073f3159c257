package dev.locktrial.trial.stage;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.trial.worker.LibraryLock;
import dev.locktrial.trial.worker.NoLock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Every subject, in the order of the report. */
public final class Subjects {
  public static final List<Subject> ALL =
      List.of(
          new Subject("none", NoLock.class, Optional.empty(), prefixed("")),
          backend("redis", Clusters::redisSentinel, Subjects::sittingOutOneTerm),
          backend("redisson", Clusters::redisSentinel, prefixed("redisson:")),
          backend("redlock", () -> Clusters.redlock(5), Subjects::sittingOutOneTerm),
          backend("zookeeper", Clusters::zooKeeper, prefixed("")),
          backend("postgres", Clusters::postgresWithStandby, Subjects::sittingOutOneTerm),
          backend("postgres-advisory", Clusters::postgresWithStandby, prefixed("advisory:")));

  private Subjects() {}

  private static Subject backend(String name, Supplier<Cluster> cluster, Subject.Url url) {
    return new Subject(name, LibraryLock.class, Optional.of(cluster), url);
  }

  private static Subject.Url prefixed(String prefix) {
    return (route, term) -> prefix + route;
  }

  private static String sittingOutOneTerm(String route, Duration term) {
    return route + (route.contains("?") ? "&" : "?") + "sitOut=" + term.toMillis() + "ms";
  }
}
