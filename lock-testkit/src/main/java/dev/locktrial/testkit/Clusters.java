package dev.locktrial.testkit;

import dev.locktrial.testkit.postgres.PostgresCluster;
import dev.locktrial.testkit.process.Platform;
import dev.locktrial.testkit.redis.IndependentRedis;
import dev.locktrial.testkit.redis.RedisCluster;
import dev.locktrial.testkit.redis.SentinelGroup;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.zookeeper.ZooKeeperEnsemble;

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
    return ClusterContext.build(
        "redis", options, context -> new IndependentRedis(context, "redis", 1));
  }

  /** Independent Redis servers. */
  public static Cluster redlock(int nodes) {
    return redlock(nodes, ServerOptions.defaults());
  }

  public static Cluster redlock(int nodes, ServerOptions options) {
    if (nodes < 1) {
      throw new IllegalArgumentException("A RedLock needs at least one node, not " + nodes);
    }
    return ClusterContext.build(
        "redlock", options, context -> new IndependentRedis(context, "redlock", nodes));
  }

  /** A Redis master, two replicas and three sentinels. */
  public static Cluster redisSentinel() {
    return redisSentinel(ServerOptions.defaults());
  }

  public static Cluster redisSentinel(ServerOptions options) {
    return ClusterContext.build("sentinel", options, SentinelGroup::new);
  }

  /** A Redis Cluster of three masters, each with a replica. */
  public static ShardedCluster redisCluster() {
    return redisCluster(ServerOptions.defaults());
  }

  public static ShardedCluster redisCluster(ServerOptions options) {
    return ClusterContext.build("redis-cluster", options, RedisCluster::new);
  }

  /** Three ZooKeeper servers, which grant sessions of 0.5 s to 10 minutes. */
  public static Cluster zooKeeper() {
    return zooKeeper(ServerOptions.defaults());
  }

  public static Cluster zooKeeper(ServerOptions options) {
    return ClusterContext.build("zookeeper", options, context -> new ZooKeeperEnsemble(context, 3));
  }

  /** One ZooKeeper server. */
  public static Cluster zooKeeperStandalone() {
    return zooKeeperStandalone(ServerOptions.defaults());
  }

  public static Cluster zooKeeperStandalone(ServerOptions options) {
    return ClusterContext.build("zookeeper", options, context -> new ZooKeeperEnsemble(context, 1));
  }

  /** One PostgreSQL server. */
  public static Cluster postgres() {
    return postgres(ServerOptions.defaults());
  }

  public static Cluster postgres(ServerOptions options) {
    return ClusterContext.build("postgres", options, context -> new PostgresCluster(context, 1));
  }

  /** A PostgreSQL primary and a streaming standby, which is asynchronous by default. */
  public static Cluster postgresWithStandby() {
    return postgresWithStandby(ServerOptions.defaults());
  }

  public static Cluster postgresWithStandby(ServerOptions options) {
    return ClusterContext.build("postgres", options, context -> new PostgresCluster(context, 2));
  }
}
