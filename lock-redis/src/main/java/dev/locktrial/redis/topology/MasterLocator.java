package dev.locktrial.redis.topology;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import redis.clients.jedis.exceptions.JedisException;

/** Asks sentinels, or the nodes of a Cluster, where a master is, until one answers. Thread-safe. */
final class MasterLocator {
  private static final Duration SHORTEST_TIMEOUT = Duration.ofMillis(500);

  interface Question<T> {
    T ask(Address server, Duration timeout) throws IOException;
  }

  private final AtomicInteger calls = new AtomicInteger();

  /**
   * Returns the first answer. Each call starts with another server, because one that is cut off
   * from the rest keeps naming the old master.
   */
  <T> T ask(List<Address> servers, Duration timeout, Question<T> question) throws IOException {
    Duration share = timeout.dividedBy(servers.size());
    Duration each = share.compareTo(SHORTEST_TIMEOUT) < 0 ? SHORTEST_TIMEOUT : share;
    int first = calls.getAndIncrement();
    Exception failure = null;
    for (int i = 0; i < servers.size() && !Thread.currentThread().isInterrupted(); i++) {
      try {
        return question.ask(servers.get(Math.floorMod(first + i, servers.size())), each);
      } catch (IOException | JedisException e) {
        failure = e;
      }
    }
    throw new IOException(
        "no server could name the master",
        Objects.requireNonNullElseGet(failure, InterruptedException::new));
  }
}
