package dev.locktrial.redis.redlock;

import dev.locktrial.LockException;
import dev.locktrial.redis.safety.SafetyOptions;
import dev.locktrial.redis.script.KeySpace;
import dev.locktrial.redis.script.Shard;
import dev.locktrial.redis.script.WakeUpFeed;
import dev.locktrial.redis.topology.ConnectionOptions;
import dev.locktrial.redis.topology.ServerInfo;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.sitout.SitOut;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.Subscriber;
import dev.locktrial.support.Failures;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import redis.clients.jedis.exceptions.JedisAccessControlException;

/** Connects to the nodes of a RedLock, and checks that they can form a quorum. */
final class RedlockNodes {
  private static final int MOST_NODES = 15;

  private RedlockNodes() {}

  static List<Topology.Single> in(LockUrl url) {
    List<Address> addresses = url.addresses(Topology.DEFAULT_PORT);
    if (addresses.size() < 3
        || addresses.size() > MOST_NODES
        || Set.copyOf(addresses).size() < addresses.size()) {
      throw new IllegalArgumentException(
          "redlock:// needs from 3 to " + MOST_NODES + " different addresses");
    }
    ConnectionOptions options = ConnectionOptions.of(url, url.path());
    return addresses.stream().map(address -> new Topology.Single(address, options)).toList();
  }

  static List<Shard> connect(StoreContext context, SafetyOptions safety) {
    LockUrl url = context.url();
    KeySpace keys = new KeySpace(KeySpace.prefixIn(url), "");
    SitOut sitOut = new SitOut(context, safety.sitOut());
    List<Shard> nodes = new ArrayList<>();
    for (Topology node : in(url)) {
      Subscriber wakeUps = WakeUpFeed.subscriber(context, node, keys);
      ExecutorService watcher = context.threads().pool("watch", 1);
      nodes.add(new Shard(context, node, keys, safety, sitOut, watcher, wakeUps));
    }
    try {
      connectQuorum(nodes, context);
      requireDistinct(nodes);
      Shard.awaitReadiness(nodes, quorum(nodes.size()));
      return List.copyOf(nodes);
    } catch (LockException | IOException | InterruptedException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      nodes.forEach(Shard::close);
      throw e instanceof LockException explained ? explained : Failures.cannotConnect(url, e);
    }
  }

  static int quorum(int nodes) {
    return nodes / 2 + 1;
  }

  /** A minority may be down, but no node may be set up wrongly: that would not mend itself. */
  private static void connectQuorum(List<Shard> nodes, StoreContext context)
      throws IOException, InterruptedException {
    ExecutorService pool = context.threads().pool("connect", nodes.size());
    CompletionService<Shard> attempts = new ExecutorCompletionService<>(pool);
    for (Shard node : nodes) {
      attempts.submit(() -> {
        node.connect();
        return node;
      });
    }
    pool.shutdown();
    int down = 0;
    for (int i = 0; i < nodes.size(); i++) {
      try {
        attempts.take().get();
      } catch (ExecutionException e) {
        if (isMisconfigured(e)) {
          throw new IOException("a node is set up wrongly", e);
        }
        if (nodes.size() - ++down < quorum(nodes.size())) {
          throw new IOException("a majority of the nodes cannot be reached", e);
        }
      }
    }
  }

  private static boolean isMisconfigured(Throwable failure) {
    for (Throwable link = failure; link != null; link = link.getCause()) {
      if (link instanceof ServerInfo.UnfitException
          || link instanceof JedisAccessControlException) {
        return true;
      }
    }
    return false;
  }

  private static void requireDistinct(List<Shard> nodes) throws IOException {
    Set<String> seen = new HashSet<>();
    for (Shard node : nodes) {
      if (!node.serverId().isEmpty() && !seen.add(node.serverId())) {
        throw new IOException("two addresses lead to the same server, which would vote twice");
      }
    }
  }
}
