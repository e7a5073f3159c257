package dev.locktrial.zookeeper;

import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.newName;
import static dev.locktrial.testkit.contract.Locks.since;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static dev.locktrial.zookeeper.Operator.withNoSitOut;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Route;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.contract.Scenario;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.security.auth.login.Configuration;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Credentials, TLS, and what a user is told when connecting fails. */
@Tag("servers")
class ConnectTest {
  private static final String PASSWORD = "right-Secret:1";
  private static final String WRONG = "wrong-Secret";

  private static Cluster open;
  private static Cluster secured;

  @BeforeAll
  static void start() {
    open = Clusters.zooKeeperStandalone();
    secured =
        Clusters.zooKeeperStandalone(ServerOptions.defaults().withPassword(PASSWORD).withTls());
  }

  @AfterAll
  static void stop() {
    open.close();
    secured.close();
  }

  @Test
  @ResourceLock(Scenario.PROCESS)
  void saslAndTlsSurviveAReconnectionAndLeaveNothingBehind() {
    Configuration jaas = Configuration.getConfiguration();
    try (Route route = secured.openRoute()) {
      Set<Thread> before = Thread.getAllStackTraces().keySet();
      try (LockService locks = LockService.connect(withNoSitOut(secure(route.url(), PASSWORD)));
          Lease lease = take(locks, newName())) {
        route.cut();
        route.heal();
        take(locks, newName()).close();
        assertThat(lease.isValid()).isTrue();
      }

      assertThat(Thread.getAllStackTraces().keySet())
          .filteredOn(thread -> !before.contains(thread))
          .extracting(Thread::getName)
          .noneMatch(name -> name.matches(".*(locktrial-zoo|zkNetty|SendThread|EventThread).*"));
      assertThat(Configuration.getConfiguration()).isSameAs(jaas);
    }
  }

  @Test
  @ResourceLock(Scenario.PROCESS)
  void aWrongPasswordFailsBesideARightOneAndNeitherIsLogged() {
    PrintStream original = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try (LockService right = LockService.connect(withNoSitOut(secure(secured.url(), PASSWORD)))) {
      assertRefused(secure(secured.url(), WRONG), "authentication failed");
      assertThat(isFree(right, newName())).isTrue();
    } finally {
      System.setErr(original);
    }
    assertThat(log.toString(UTF_8)).containsIgnoringCase("authentication").doesNotContain("Secret");
  }

  @Scenario
  void aMissingPasswordIsNamed() {
    assertRefused(tls(secured.url()), "authentication is required");
  }

  @Scenario
  void aCertificateThatNobodyVouchesForIsRefused() {
    assertRefused(with(as(secured.url(), PASSWORD), "tls=true"), "TLS handshake");
  }

  @Scenario
  void aCertificateForAnotherNameIsRefusedWithAndWithoutSasl(@TempDir Path directory)
      throws Exception {
    try (TlsFront front = new TlsFront(open.primary().address(), directory);
        LockService named = LockService.connect(withNoSitOut(front.url("localhost")))) {
      assertThat(isFree(named, newName())).isTrue();

      assertRefused(front.url("127.0.0.1"), "TLS handshake");
      assertRefused(as(front.url("127.0.0.1"), PASSWORD), "TLS handshake");
    }
  }

  @Scenario
  void aPlainConnectionToATlsPortSuggestsTheOption() {
    assertRefused(as(secured.url(), PASSWORD), "tls=true");
  }

  @Scenario
  void digestCredentialsKeepOthersAwayFromTheirNodes() throws Exception {
    String url = with(open.url() + "/private", "auth=digest");
    try (LockService locks = LockService.connect(withNoSitOut(as(url, PASSWORD)));
        Lease lease = take(locks, "name");
        CuratorFramework owner = Operator.curator(open.url());
        CuratorFramework anonymous = Operator.curator(open.url())) {
      owner
          .getZookeeperClient()
          .getZooKeeper()
          .addAuthInfo("digest", ("locktrial:" + PASSWORD).getBytes(UTF_8));
      String node = "/private/name/" + owner.getChildren().forPath("/private/name").get(0);

      for (String path : List.of(node, "/private/name", "/private/@format")) {
        assertThatThrownBy(() -> anonymous.delete().forPath(path))
            .isInstanceOf(KeeperException.NoAuthException.class);
      }
      assertRefused(as(url, WRONG), "authentication failed");
      assertRefused(open.url() + "/private", "authentication is required");
      assertThat(lease.isValid()).isTrue();
    }
  }

  @Scenario
  void saslAgainstAServerWithoutItSuggestsDigest() {
    assertRefused(as(open.url() + "/sasl", PASSWORD), "auth=digest");
  }

  @Scenario
  void credentialsAreRefusedOnARootThatAnyoneCanChange() {
    LockService.connect(withNoSitOut(open.url() + "/public")).close();

    assertRefused(as(open.url() + "/public?auth=digest", PASSWORD), "open to anonymous clients");
  }

  @Scenario
  void aDeadServerIsUnreachable() {
    try (Cluster dead = Clusters.zooKeeperStandalone()) {
      dead.primary().kill();

      assertRefused(as(dead.url(), PASSWORD), "is unreachable");
    }
  }

  @Scenario
  void aSilentServerIsGivenUpOnButDoesNotHideALiveOne() {
    try (Route route = open.openRoute()) {
      route.blackHole();

      assertRefused(route.url(), "gave no session");
      try (LockService locks =
          LockService.connect(withNoSitOut(route.url() + "," + open.primary().address()))) {
        assertThat(isFree(locks, newName())).isTrue();
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "zookeeper://                                   | not host or host:port",
        "zookeeper://127.0.0.1:99999                    | port",
        "zookeeper://u:Secret@127.0.0.1/a//b            | not a ZooKeeper path",
        "zookeeper://127.0.0.1/zookeeper/quota          | lie in /zookeeper",
        "zookeeper://Secret@127.0.0.1                   | a user and a password",
        "zookeeper://127.0.0.1?user=a:b&password=Secret | colon",
        "zookeeper://u:Secret@127.0.0.1?auth=kerberos   | sasl or digest",
        "zookeeper://127.0.0.1?caFile=ca.pem            | needs tls=true",
        "zookeeper://127.0.0.1?tls=true&caFile=none.pem | none.pem",
        "zookeeper://127.0.0.1?tls=true&caFile=pom.xml  | PEM",
        "zookeeper://127.0.0.1?sitOut=1s                | longer than the sit-out",
        "zookeeper://127.0.0.1?replicas=1               | Valid options"
      })
  void aMalformedUrlIsRefusedBeforeConnecting(String url, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LockService.connect(url))
        .withMessageContaining(cause)
        .withMessageNotContaining("Secret");
  }

  private static void assertRefused(String url, String cause) {
    long start = System.nanoTime();
    Throwable failure = catchThrowable(() -> LockService.connect(url).close());

    assertThat(failure).isInstanceOf(LockUnavailableException.class).hasMessageContaining(cause);
    assertThat(since(start)).isLessThan(Duration.ofSeconds(8));
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain("Secret");
  }

  private static String secure(String url, String password) {
    return tls(as(url, password));
  }

  private static String tls(String url) {
    return with(url, "tls=true&caFile=" + secured.caFile());
  }

  private static String as(String url, String password) {
    return url.replace("://", "://locktrial:" + password + "@");
  }
}
