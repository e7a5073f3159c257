package dev.locktrial.trial.subject;

/**
 * A kind of cluster that a lock runs on. It is only a name: the {@link StorePlugin} that lists it
 * starts the servers. A new plug-in declares a constant of its own.
 *
 * @param product the store's name in the report
 */
public record Servers(String name, String product) {
  /** No servers, and an empty URL. */
  public static final Servers NONE = new Servers("NONE", "none");

  /** One server: {@code redis://h:p}. */
  public static final Servers REDIS = new Servers("REDIS", "Redis");

  /** A master, two replicas and three Sentinels: {@code redis-sentinel://h:p,h:p,h:p/name}. */
  public static final Servers REDIS_SENTINEL = new Servers("REDIS_SENTINEL", "Redis");

  /** Independent servers: {@code redlock://h:p,h:p,h:p}. */
  public static final Servers REDLOCK = new Servers("REDLOCK", "Redis");

  /** Three servers: {@code zookeeper://h:p,h:p,h:p}. */
  public static final Servers ZOOKEEPER = new Servers("ZOOKEEPER", "ZooKeeper");

  /** A primary and a standby: {@code jdbc:postgresql://h:p,h:p/postgres?user=postgres}. */
  public static final Servers POSTGRES = new Servers("POSTGRES", "PostgreSQL");
}
