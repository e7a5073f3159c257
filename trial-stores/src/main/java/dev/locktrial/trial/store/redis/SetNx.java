package dev.locktrial.trial.store.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.locktrial.inventory.RedisClients;
import dev.locktrial.support.Resources;
import dev.locktrial.support.Threads;
import dev.locktrial.trial.subject.TrialLock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Consumer;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.SetParams;

/** The tutorials' lock: set a Redis key if it is absent, or sleep briefly and try again. */
final class SetNx implements TrialLock {
  /** Each step in the usual tutorial, which mends one flaw of the step before. */
  enum Variant {
    /** No expiry and a plain DEL, so a crashed holder keeps the lock for ever. */
    PLAIN(false, false, false),
    /** An expiry and a plain DEL, so a slow holder deletes its successor's lock. */
    TTL(true, false, false),
    /** A unique value, checked by GET and then deleted by a second command. */
    OWNER(true, true, false),
    /** The same, renewed by a thread. */
    WATCHDOG(true, true, true),
    /** The same with the unique id put in the key, so that nobody excludes anybody. */
    UNIQUE_KEY(true, true, true);

    private final boolean expires;
    private final boolean checksOwner;
    private final boolean renews;

    Variant(boolean expires, boolean checksOwner, boolean renews) {
      this.expires = expires;
      this.checksOwner = checksOwner;
      this.renews = renews;
    }
  }

  private static final String RENEW = Resources.text(SetNx.class, "renew.lua");
  private static final long SLEEP_MILLIS = 10;

  /** The default of Spring's RedisTemplate, which the tutorials use. */
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private final Variant variant;
  private final long termMillis;
  private final UnifiedJedis redis;
  private final ScheduledThreadPoolExecutor watchdog =
      new ScheduledThreadPoolExecutor(1, new Threads().named("recipe-watchdog"));

  SetNx(Variant variant, String url, Duration term) {
    this.variant = variant;
    termMillis = term.toMillis();
    redis = RedisClients.connect(url, TIMEOUT);
    watchdog.setRemoveOnCancelPolicy(true);
  }

  @Override
  public void tryWithLock(String name, Duration wait, Consumer<Held> work)
      throws InterruptedException {
    String owner = UUID.randomUUID().toString();
    String key = "lock:" + name + (variant == Variant.UNIQUE_KEY ? ":" + owner : "");
    SetParams ifAbsent =
        variant.expires ? new SetParams().nx().px(termMillis) : new SetParams().nx();
    long deadline = System.nanoTime() + wait.toNanos();
    while (redis.set(key, owner, ifAbsent) == null) {
      if (System.nanoTime() - deadline >= 0) {
        return;
      }
      Thread.sleep(SLEEP_MILLIS);
    }
    Future<?> renewal = keepRenewed(key, owner);
    try {
      work.accept(Held.SILENT);
    } finally {
      renewal.cancel(false);
      if (!variant.checksOwner || owner.equals(redis.get(key))) {
        redis.del(key);
      }
    }
  }

  @Override
  public void close() {
    watchdog.shutdownNow();
    redis.close();
  }

  private Future<?> keepRenewed(String key, String owner) {
    return variant.renews
        ? watchdog.scheduleWithFixedDelay(
            () -> renew(key, owner), termMillis / 3, termMillis / 3, MILLISECONDS)
        : CompletableFuture.completedFuture(true);
  }

  private void renew(String key, String owner) {
    try {
      redis.eval(RENEW, List.of(key), List.of(owner, Long.toString(termMillis)));
    } catch (JedisException expected) {
      // The next renewal tries again. The holder is never told.
    }
  }
}
