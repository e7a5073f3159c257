package dev.locktrial.testkit;

/**
 * Starts real servers on loopback. Each method returns once the cluster serves and its replicas are
 * in step, and may be called from many threads and JVMs at once.
 */
public final class Clusters {

  /**
   * The system property that names a {@code redis-server} or {@code valkey-server} to run in place
   * of the kit's.
   */
  public static final String REDIS_SERVER = "locktrial.redisServer";

  /**
   * The system property that names a folder with {@code postgres} and {@code initdb} to run in
   * place of the kit's.
   */
  public static final String POSTGRES_BIN = "locktrial.postgresBin";

  private Clusters() {}

  /** Throws {@link UnsupportedOperationException} unless servers can be run on this machine. */
  public static void requireSupportedPlatform() {
    Platform.requireSupported();
  }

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

  /** A Redis master, two replicas and three sentinels. */
  public static Cluster redisSentinel() {
    return redisSentinel(ServerOptions.defaults());
  }

  public static Cluster redisSentinel(ServerOptions options) {
    return Site.build("sentinel", site -> new SentinelGroup(site, options));
  }

  /** A Redis Cluster of three masters, each with a replica. */
  public static ShardedCluster redisCluster() {
    return redisCluster(ServerOptions.defaults());
  }

  public static ShardedCluster redisCluster(ServerOptions options) {
    return Site.build("redis-cluster", site -> new RedisCluster(site, options));
  }

  /** Three ZooKeeper servers, which grant sessions of 0.5 s to 10 minutes. */
  public static Cluster zooKeeper() {
    return zooKeeper(ServerOptions.defaults());
  }

  public static Cluster zooKeeper(ServerOptions options) {
    return Site.build("zookeeper", site -> new ZooKeeperEnsemble(site, options, 3));
  }

  /** One ZooKeeper server. */
  public static Cluster zooKeeperStandalone() {
    return zooKeeperStandalone(ServerOptions.defaults());
  }

  public static Cluster zooKeeperStandalone(ServerOptions options) {
    return Site.build("zookeeper", site -> new ZooKeeperEnsemble(site, options, 1));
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
