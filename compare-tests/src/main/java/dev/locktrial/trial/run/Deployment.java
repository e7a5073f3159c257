package dev.locktrial.trial.run;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.trial.subject.Servers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The choices by which users make the trial resemble their own system.
 *
 * @param term empty for each fault's own
 */
public record Deployment(
    Optional<Duration> term,
    int workers,
    boolean synchronousStandby,
    boolean redisPersistence,
    int redlockNodes) {
  public static final Deployment USUAL = new Deployment(Optional.empty(), 3, false, false, 5);

  public Optional<Cluster> start(Servers servers) {
    ServerOptions options = ServerOptions.defaults();
    options = synchronousStandby ? options.withSynchronousStandby() : options;
    options = redisPersistence ? options.withPersistence() : options;
    return switch (servers) {
      case NONE -> Optional.empty();
      case REDIS -> Optional.of(Clusters.redis(options));
      case REDIS_SENTINEL -> Optional.of(Clusters.redisSentinel(options));
      case REDLOCK -> Optional.of(Clusters.redlock(redlockNodes, options));
      case ZOOKEEPER -> Optional.of(Clusters.zooKeeper(options));
      // Spring's registry takes a pool of ten for each worker. A standby does not start with
      // fewer than the 100 that its data was made with.
      case POSTGRES ->
          Optional.of(
              Clusters.postgresWithStandby(
                  options.withSetting(
                      "max_connections", Integer.toString(Math.max(100, 70 + 10 * workers)))));
    };
  }

  /** The options of {@code compare} that make these choices. */
  List<String> arguments() {
    List<String> words = new ArrayList<>();
    term.ifPresent(length -> words.addAll(List.of("--term", length.toMillis() + "ms")));
    if (workers != USUAL.workers) {
      words.addAll(List.of("--workers", Integer.toString(workers)));
    }
    if (synchronousStandby) {
      words.add("--synchronous-standby");
    }
    if (redisPersistence) {
      words.add("--redis-persistence");
    }
    if (redlockNodes != USUAL.redlockNodes) {
      words.addAll(List.of("--redlock-nodes", Integer.toString(redlockNodes)));
    }
    return words;
  }

  /** The choices that concern those servers, in words. */
  Map<String, String> settings(Servers servers) {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("Workers", Integer.toString(workers));
    if (servers == Servers.POSTGRES) {
      settings.put("PostgreSQL standby", synchronousStandby ? "synchronous" : "asynchronous");
    }
    if (servers.product().equals(Servers.REDIS.product())) {
      settings.put("Redis persistence", redisPersistence ? "appendfsync always" : "off");
    }
    if (servers == Servers.REDLOCK) {
      settings.put("RedLock nodes", Integer.toString(redlockNodes));
    }
    return settings;
  }
}
