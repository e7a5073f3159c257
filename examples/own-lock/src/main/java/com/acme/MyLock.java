package com.acme;

import dev.locktrial.trial.subject.Servers;
import dev.locktrial.trial.subject.TrialLock;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Consumer;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.params.SetParams;

/** A home-made Redis lock that draws its tokens from a counter. */
@SuppressWarnings("NullAway.Init") // The trial connects before it asks for the lock.
public final class MyLock implements TrialLock {
  private static final String RELEASE =
      "return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('DEL', KEYS[1])";

  private RedisClient redis;
  private Duration term;

  @Override
  public Servers servers() {
    return Servers.REDIS;
  }

  @Override
  public void connect(String url, Duration term) {
    this.redis = RedisClient.create(url);
    this.term = term;
  }

  @Override
  public void tryWithLock(String name, Duration wait, Consumer<Held> work)
      throws InterruptedException {
    String owner = UUID.randomUUID().toString();
    long deadline = System.nanoTime() + wait.toNanos();
    while (redis.set(name, owner, new SetParams().nx().px(term.toMillis())) == null) {
      if (System.nanoTime() - deadline > 0) {
        return;
      }
      Thread.sleep(5);
    }
    try {
      work.accept(new Ticket(OptionalLong.of(redis.incr(name + ":token"))));
    } finally {
      redis.eval(RELEASE, 1, name, owner);
    }
  }

  @Override
  public void close() {
    redis.close();
  }

  private record Ticket(OptionalLong token) implements Held {}
}
