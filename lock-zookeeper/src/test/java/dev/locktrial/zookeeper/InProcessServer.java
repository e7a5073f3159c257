package dev.locktrial.zookeeper;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.server.ContainerManager;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.ZooKeeperServer;

/** A real server in this JVM, for tests that must reach its container reaper or its counters. */
final class InProcessServer extends ZooKeeperServer implements AutoCloseable {
  private final ServerCnxnFactory connections;

  InProcessServer(Path directory) throws IOException, InterruptedException {
    super(directory.toFile(), directory.toFile(), 250);
    setMaxSessionTimeout(60_000);
    connections =
        ServerCnxnFactory.createFactory(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    connections.startup(this);
  }

  String url() {
    return "zookeeper://127.0.0.1:" + connections.getLocalPort();
  }

  /** Does what a server does once a minute. */
  void reapContainers() throws InterruptedException {
    ContainerManager reaper =
        new ContainerManager(getZKDatabase(), firstProcessor, 1, Integer.MAX_VALUE);
    try {
      reaper.checkContainers();
    } finally {
      reaper.stop();
    }
  }

  void setNextNumber(String parent, int number) throws KeeperException {
    ZKDatabase database = getZKDatabase();
    database
        .getDataTree()
        .setCversionPzxid(parent, number, database.getDataTreeLastProcessedZxid());
  }

  @Override
  public void close() throws IOException {
    connections.shutdown();
    getTxnLogFactory().close();
  }
}
