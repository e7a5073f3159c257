package dev.locktrial.redis.script;

import static redis.clients.jedis.Protocol.Command.SUBSCRIBE;

import dev.locktrial.redis.topology.RedisConnection;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.Subscriber;
import java.time.Duration;
import java.util.List;

/** A subscription to the channel on which the script names this service's claims to wake. */
public record WakeUpFeed(RedisConnection connection) implements Subscriber.Feed {
  /** In a Cluster any node will do, because a published message reaches all of them. */
  public static Subscriber subscriber(StoreContext context, Topology topology, KeySpace keys) {
    return new Subscriber(
        context,
        timeout -> {
          RedisConnection connection =
              topology.open(topology.masterOf(keys.state(), timeout).address(), timeout);
          try {
            connection.call(SUBSCRIBE, keys.wakeChannelPrefix() + context.serviceId());
            connection.setTimeout(Duration.ZERO);
            return new WakeUpFeed(connection);
          } catch (RuntimeException e) {
            connection.close();
            throw e;
          }
        });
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
