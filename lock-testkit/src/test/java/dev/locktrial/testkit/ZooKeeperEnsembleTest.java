package dev.locktrial.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.locktrial.testkit.zookeeper.ZooKeeperServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.URIParameter;
import java.time.Duration;
import javax.security.auth.login.Configuration;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class ZooKeeperEnsembleTest {
  @Test
  void anEnsembleKeepsItsDataThroughALaggingFailoverAndASplitBrain() throws Exception {
    try (Cluster cluster = Clusters.zooKeeper();
        Route route = cluster.openRoute()) {
      try (ZooKeeper client = connect(route.url(), new ZKClientConfig())) {
        create(client);
        assertThat(client.getSessionTimeout()).isEqualTo(2_000);
      }
      cluster.replication().blackHole();
      cluster.replication().awaitHeldBytes();

      Node killed = cluster.failOver();
      killed.start();
      assertThat(((ZooKeeperServer) killed).mode()).isEqualTo("follower");
      Node isolated = cluster.splitBrain();
      assertThat(cluster.primary()).isNotSameAs(isolated);
      cluster.heal();

      assertThat(((ZooKeeperServer) isolated).mode()).isEqualTo("follower");
      try (ZooKeeper client = connect(route.url(), new ZKClientConfig())) {
        assertThat(client.exists("/phone", false)).isNotNull();
      }
    }
  }

  @Test
  void thePasswordAndTlsAreRequired(@TempDir Path temp) throws Exception {
    String login =
        "Client { org.apache.zookeeper.server.auth.DigestLoginModule required username=locktrial password=\"a secret\"; };";
    try (Cluster cluster =
        Clusters.zooKeeperStandalone(ServerOptions.defaults().withPassword("a secret").withTls())) {
      ZKClientConfig config = new ZKClientConfig();
      config.setProperty("zookeeper.client.secure", "true");
      config.setProperty(
          "zookeeper.clientCnxnSocket", "org.apache.zookeeper.ClientCnxnSocketNetty");
      config.setProperty("zookeeper.ssl.trustStore.location", cluster.caFile().toString());
      config.setProperty("zookeeper.fips-mode", "false");
      try (ZooKeeper anonymous = connect(cluster.url(), config)) {
        assertThatThrownBy(() -> create(anonymous)).isInstanceOf(KeeperException.class);
      }

      Configuration before = Configuration.getConfiguration();
      Configuration.setConfiguration(
          Configuration.getInstance(
              "JavaLoginConfig",
              new URIParameter(Files.writeString(temp.resolve("jaas.conf"), login).toUri())));
      try (ZooKeeper known = connect(cluster.url(), config)) {
        assertThat(create(known)).isEqualTo("/phone");
      } finally {
        Configuration.setConfiguration(before);
      }
    }
  }

  private static ZooKeeper connect(String url, ZKClientConfig config) throws IOException {
    ZooKeeper client =
        new ZooKeeper(url.substring("zookeeper://".length()), 2_000, event -> {}, config);
    await().atMost(Duration.ofSeconds(30)).until(() -> client.getState().isConnected());
    return client;
  }

  private static String create(ZooKeeper client) throws KeeperException, InterruptedException {
    return client.create("/phone", new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
  }
}
