package dev.locktrial.trial.bench;

import dev.locktrial.url.Address;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;

/** The work under the lock: a read and then a write, which loses updates if holders overlap. */
interface Counter extends AutoCloseable {
  /** Returns one thread's way to add one, given the number of the name that it holds. */
  IntConsumer newAdder();

  /** Returns one thread's way to read, as a holder that shares its lock does. */
  default IntConsumer newReader() {
    return _ -> {};
  }

  long total();

  @Override
  default void close() {}

  static Counter inMemory(int names) {
    AtomicLongArray counts = new AtomicLongArray(names);
    return new Counter() {
      @Override
      public IntConsumer newAdder() {
        return name -> counts.set(name, counts.get(name) + 1);
      }

      @Override
      public long total() {
        return IntStream.range(0, names).mapToLong(counts::get).sum();
      }
    };
  }

  /** One counter on a Redis server, with a connection for each thread. */
  final class OnRedis implements Counter {
    private static final String KEY = "counter";

    private final Address server;
    private final Queue<Jedis> connections = new ConcurrentLinkedQueue<>();

    OnRedis(Address server) {
      this.server = server;
      connect().set(KEY, "0");
    }

    @Override
    public IntConsumer newAdder() {
      Jedis redis = connect();
      return name -> redis.set(KEY, Long.toString(Long.parseLong(redis.get(KEY)) + 1));
    }

    @Override
    public IntConsumer newReader() {
      Jedis redis = connect();
      return name -> redis.get(KEY);
    }

    @Override
    public long total() {
      return Long.parseLong(connect().get(KEY));
    }

    @Override
    public void close() {
      connections.forEach(Jedis::close);
    }

    private Jedis connect() {
      Jedis redis = new Jedis(server.host(), server.port());
      connections.add(redis);
      redis.ping();
      return redis;
    }
  }
}
