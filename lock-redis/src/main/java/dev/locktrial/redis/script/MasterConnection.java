package dev.locktrial.redis.script;

import dev.locktrial.redis.safety.SafetyOptions;
import dev.locktrial.redis.topology.RedisConnection;
import dev.locktrial.redis.topology.ServerInfo;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.sitout.WatchedLane;
import dev.locktrial.spi.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A shard's connection to one run of its master, which can tell when that has been replaced. */
record MasterConnection(
    Topology topology,
    SafetyOptions safety,
    RedisConnection connection,
    LockScript script,
    String server)
    implements WatchedLane.Wire<Command> {
  @Override
  public List<Reply> exchange(List<Command> batch, Duration timeout) throws IOException {
    return script.exchange(batch, timeout);
  }

  @Override
  public boolean isReplaced(Duration timeout) throws IOException {
    if (!topology.includes(connection.address, timeout)) {
      return true;
    }
    try (RedisConnection other = topology.open(connection.address, timeout)) {
      return !ServerInfo.of(other).serverId().equals(server);
    }
  }

  @Override
  public WatchedLane.CheckIn checkIn(
      Duration keep, Optional<Duration> lastElsewhere, Duration timeout) throws IOException {
    connection.setTimeout(timeout);
    // An operator can change the server's settings while connections are open.
    ServerInfo.of(connection).requireFit(topology, safety.allowEviction());
    return script.checkIn(keep, lastElsewhere);
  }

  @Override
  public void close() {
    connection.close();
  }
}
