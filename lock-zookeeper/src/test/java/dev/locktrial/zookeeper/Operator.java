package dev.locktrial.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.contract.Locks;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;

/** Looks into a server, and acts on it, without the backend. */
final class Operator {
  private Operator() {}

  /** A stock client of the servers in a lock URL that has no root or options. */
  static CuratorFramework curator(String url, Duration sessionTimeout) {
    CuratorFramework client =
        CuratorFrameworkFactory.builder()
            .connectString(url.substring("zookeeper://".length()))
            .sessionTimeoutMs((int) sessionTimeout.toMillis())
            .connectionTimeoutMs((int) sessionTimeout.toMillis())
            .ensembleTracker(false)
            .retryPolicy(new RetryNTimes(3, 100))
            .build();
    client.start();
    return client;
  }

  static CuratorFramework curator(String url) {
    return curator(url, Duration.ofSeconds(30));
  }

  /** For tests that are not about the sit-out, which each new root would make them wait for. */
  static String withNoSitOut(String url) {
    return Locks.with(url, "sitOut=0s");
  }

  static String path(String name) {
    return "/locktrial/" + name;
  }

  /** The paths of a lock's nodes. */
  static List<String> queue(CuratorFramework client, String name) throws Exception {
    return client.getChildren().forPath(path(name)).stream()
        .map(child -> path(name) + "/" + child)
        .toList();
  }

  /** One of the counters that the {@code mntr} command lists. */
  static long metric(Node server, String name) {
    Address address = server.address();
    try (Socket socket = new Socket(address.host(), address.port())) {
      socket.setSoTimeout(5000);
      socket.getOutputStream().write("mntr".getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(name + "\t"))
          .mapToLong(line -> Long.parseLong(line.substring(name.length() + 1)))
          .findFirst()
          .orElseThrow();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
