package dev.locktrial.trial.subject;

/** The clusters that a lock can ask for, each with the form of its URL. */
public enum Servers {
  /** An empty URL. */
  NONE("none"),
  /** One server: {@code redis://h:p}. */
  REDIS("Redis"),
  /** A master, two replicas and three Sentinels: {@code redis-sentinel://h:p,h:p,h:p/name}. */
  REDIS_SENTINEL("Redis"),
  /** Independent servers: {@code redlock://h:p,h:p,h:p}. */
  REDLOCK("Redis"),
  /** Three servers: {@code zookeeper://h:p,h:p,h:p}. */
  ZOOKEEPER("ZooKeeper"),
  /** A primary and a standby: {@code jdbc:postgresql://h:p,h:p/postgres?user=postgres}. */
  POSTGRES("PostgreSQL");

  private final String product;

  Servers(String product) {
    this.product = product;
  }

  public String product() {
    return product;
  }
}
