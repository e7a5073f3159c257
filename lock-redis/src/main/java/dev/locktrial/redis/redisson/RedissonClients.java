package dev.locktrial.redis.redisson;

import dev.locktrial.redis.topology.ClusterTopology;
import dev.locktrial.redis.topology.ConnectionOptions;
import dev.locktrial.redis.topology.SentinelTopology;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.url.Address;
import java.time.Duration;
import java.util.List;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.BaseConfig;
import org.redisson.config.BaseMasterSlaveServersConfig;
import org.redisson.config.Config;
import org.redisson.config.ConstantDelay;
import org.redisson.config.EqualJitterDelay;
import org.redisson.config.ReadMode;
import org.redisson.config.SubscriptionMode;

/** Makes a Redisson client for a topology. Its replica check stays as Redisson ships it. */
final class RedissonClients {
  private static final int POOL_SIZE = 24;

  private RedissonClients() {}

  static RedissonClient create(StoreContext context, Topology topology) {
    ConnectionOptions options = topology.options();
    Config config =
        new Config()
            .setThreads(2)
            .setNettyThreads(Math.min(4, Runtime.getRuntime().availableProcessors()))
            .setUsername(options.user())
            .setPassword(options.password())
            .setTcpKeepAlive(true);
    if (options.tls() != null) {
      config.setSslTrustManagerFactory(options.tls().trust());
      config.setSslKeyManagerFactory(options.tls().keys());
    }
    // The engine retries and knows the deadline. A retry inside Redisson would count twice.
    servers(config, topology)
        .setRetryAttempts(0)
        .setRetryDelay(new ConstantDelay(context.timeout()))
        .setReconnectionDelay(new EqualJitterDelay(Duration.ofMillis(50), Duration.ofMillis(500)))
        .setConnectTimeout((int) StoreContext.CONNECT_TIMEOUT.toMillis())
        .setTimeout((int) StoreContext.CONNECT_TIMEOUT.toMillis());
    return Redisson.create(config);
  }

  private static BaseConfig<?> servers(Config config, Topology topology) {
    ConnectionOptions options = topology.options();
    return switch (topology) {
      case SentinelTopology group ->
          mastersOnly(
              config
                  .useSentinelServers()
                  .setMasterName(group.masterName)
                  .addSentinelAddress(urls(group.sentinels, options))
                  .setSentinelUsername(group.sentinelOptions().user())
                  .setSentinelPassword(group.sentinelOptions().password())
                  .setCheckSentinelsList(false)
                  .setDatabase(options.database()));
      case ClusterTopology cluster ->
          mastersOnly(
              config
                  .useClusterServers()
                  .addNodeAddress(urls(cluster.seeds, options))
                  .setScanInterval(1000));
      case Topology.Single single ->
          config
              .useSingleServer()
              .setAddress(urls(List.of(single.address()), options)[0])
              .setDatabase(options.database())
              .setConnectionMinimumIdleSize(1)
              .setConnectionPoolSize(POOL_SIZE);
    };
  }

  private static BaseConfig<?> mastersOnly(BaseMasterSlaveServersConfig<?> servers) {
    return servers
        .setReadMode(ReadMode.MASTER)
        .setSubscriptionMode(SubscriptionMode.MASTER)
        .setMasterConnectionMinimumIdleSize(1)
        .setMasterConnectionPoolSize(POOL_SIZE)
        .setSlaveConnectionMinimumIdleSize(1);
  }

  private static String[] urls(List<Address> addresses, ConnectionOptions options) {
    String scheme = options.tls() == null ? "redis://" : "rediss://";
    return addresses.stream().map(address -> scheme + address).toArray(String[]::new);
  }
}
