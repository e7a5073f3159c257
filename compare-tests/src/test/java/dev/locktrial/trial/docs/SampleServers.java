package dev.locktrial.trial.docs;

import static dev.locktrial.testkit.contract.Locks.with;

import dev.locktrial.LockService;
import dev.locktrial.inspect.Inspector;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.url.LockUrl;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Real servers for the hosts that the docs make up. Each starts when it is first named. */
final class SampleServers implements AutoCloseable {
  static final String PASSWORD = "secret";

  private final Map<String, Cluster> byScheme = new HashMap<>();
  private final Deque<Runnable> stops = new ArrayDeque<>();

  String standingInFor(String documented) {
    // Refuses an unknown scheme or option, with no I/O.
    Inspector.of(documented);
    String scheme = new LockUrl(documented, Map.of()).scheme();
    String plain = scheme.replaceFirst("^(redisson|advisory):", "");
    String url =
        scheme.substring(0, scheme.length() - plain.length())
            + byScheme.computeIfAbsent(plain, this::start).url();
    url = plain.equals("redis") ? with(url, "password=" + PASSWORD) : url;
    return scheme.equals(plain) ? with(url, "sitOut=0s") : url;
  }

  LockService own(LockService service) {
    stops.push(service::close);
    return service;
  }

  @Override
  public void close() {
    stops.forEach(Runnable::run);
  }

  private Cluster start(String scheme) {
    Cluster cluster =
        switch (scheme) {
          case "redis" -> Clusters.redis(ServerOptions.defaults().withPassword(PASSWORD));
          case "redis-sentinel" -> Clusters.redisSentinel();
          case "redis-cluster" -> Clusters.redisCluster();
          case "redlock" -> Clusters.redlock(3);
          case "zookeeper" -> Clusters.zooKeeperStandalone();
          default -> Clusters.postgres();
        };
    stops.push(cluster::close);
    if (scheme.equals("jdbc:postgresql")) {
      new JdbcTemplate(new DriverManagerDataSource(cluster.url()))
          .execute(
              "create table stock (item text unique, quantity bigint, fence_token bigint, fence_nonce text); insert into stock values ('phone', 20)");
    }
    return cluster;
  }
}
