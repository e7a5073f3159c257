package dev.locktrial.testkit;

/**
 * Starts real servers on loopback. Each method returns once the cluster serves and its replicas are
 * in step, and may be called from many threads and JVMs at once.
 */
public final class Clusters {
  private Clusters() {}

  /** One Redis server. */
  public static Cluster redis() {
    return redis(ServerOptions.defaults());
  }

  public static Cluster redis(ServerOptions options) {
    return Site.build("redis", site -> new IndependentRedis(site, options, "redis", 1));
  }

  /** Independent Redis servers. */
  public static Cluster redlock(int nodes) {
    return redlock(nodes, ServerOptions.defaults());
  }

  public static Cluster redlock(int nodes, ServerOptions options) {
    if (nodes < 1) {
      throw new IllegalArgumentException("A RedLock needs at least one node, not " + nodes);
    }
    return Site.build("redlock", site -> new IndependentRedis(site, options, "redlock", nodes));
  }

  /** One PostgreSQL server. */
  public static Cluster postgres() {
    return postgres(ServerOptions.defaults());
  }

  public static Cluster postgres(ServerOptions options) {
    return Site.build("postgres", site -> new PostgresCluster(site, options, 1));
  }

  /** A PostgreSQL primary and a streaming standby, which is asynchronous by default. */
  public static Cluster postgresWithStandby() {
    return postgresWithStandby(ServerOptions.defaults());
  }

  public static Cluster postgresWithStandby(ServerOptions options) {
    return Site.build("postgres", site -> new PostgresCluster(site, options, 2));
  }
}
