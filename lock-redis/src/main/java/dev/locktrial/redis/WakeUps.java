package dev.locktrial.redis;

import static redis.clients.jedis.Protocol.Command.SUBSCRIBE;

import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.Subscriber;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** A subscription to the channel on which the script names this service's claims to wake. */
final class WakeUps implements Subscriber.Feed {
  private final RedisConnection connection;

  private WakeUps(RedisConnection connection) {
    this.connection = connection;
  }

  /** In a Cluster any node will do, because a published message reaches all of them. */
  static Subscriber subscriber(StoreContext context, Topology topology, KeySpace keys) {
    return new Subscriber(context, timeout -> open(context, topology, keys, timeout));
  }

  private static WakeUps open(
      StoreContext context, Topology topology, KeySpace keys, Duration timeout) throws IOException {
    Topology.Master master = topology.masterOf(keys.state(), timeout);
    RedisConnection connection = RedisConnection.open(master.address(), topology.access(), timeout);
    try {
      connection.call(SUBSCRIBE, keys.wakeChannelStart() + context.serviceId());
      connection.setTimeout(Duration.ZERO);
      return new WakeUps(connection);
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public List<String> next() {
    return List.of(RedisConnection.text(connection.nextMessage().get(2)));
  }

  @Override
  public void close() {
    connection.close();
  }
}
