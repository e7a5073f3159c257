package dev.locktrial.inventory.recipe;

import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/** Every recipe, by the name that the trial and the shop know it by. */
public enum Recipes {
  NONE(Store.NONE),
  SYNCHRONIZED(Store.NONE),
  SETNX(Store.REDIS),
  SETNX_TTL(Store.REDIS),
  SETNX_OWNER(Store.REDIS),
  SETNX_WATCHDOG(Store.REDIS),
  SETNX_UNIQUE_KEY(Store.REDIS),
  REDISSON_FIXED_LEASE(Store.REDIS),
  STOCK_REDISSON(Store.REDIS),
  STOCK_REDLOCK(Store.REDLOCK),
  STOCK_CURATOR(Store.ZOOKEEPER),
  STOCK_SPRING_JDBC(Store.POSTGRES);

  /** What a recipe's URL leads to. */
  public enum Store {
    NONE,
    REDIS,
    REDLOCK,
    ZOOKEEPER,
    POSTGRES
  }

  private final Store store;

  Recipes(Store store) {
    this.store = store;
  }

  public Store store() {
    return store;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * Connects.
   *
   * @param url a lock URL of its store
   * @param term its lease or session time-out
   */
  public Recipe open(String url, Duration term) throws InterruptedException {
    return switch (this) {
      case NONE -> new NoLock();
      case SYNCHRONIZED -> new Synchronized();
      case SETNX -> new SetNx(SetNx.Variant.PLAIN, url, term);
      case SETNX_TTL -> new SetNx(SetNx.Variant.TTL, url, term);
      case SETNX_OWNER -> new SetNx(SetNx.Variant.OWNER, url, term);
      case SETNX_WATCHDOG -> new SetNx(SetNx.Variant.WATCHDOG, url, term);
      case SETNX_UNIQUE_KEY -> new SetNx(SetNx.Variant.UNIQUE_KEY, url, term);
      case REDISSON_FIXED_LEASE -> new RedissonFixedLease(parse(url), term);
      case STOCK_REDISSON -> StockLock.redisson(parse(url), term);
      case STOCK_REDLOCK -> StockLock.redLock(parse(url), term);
      case STOCK_CURATOR -> new StockCurator(parse(url), term);
      case STOCK_SPRING_JDBC -> StockLock.springJdbc(parse(url), term);
    };
  }

  private static LockUrl parse(String url) {
    return new LockUrl(url, Map.of());
  }
}
