package dev.locktrial.trial;

import com.github.dockerjava.api.model.PortBinding;
import dev.locktrial.testkit.contract.SharedLockContract;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The contract suite against the official images. */
@Tag("containers")
class ContainersTest {
  @BeforeAll
  static void requireDocker() {
    if (!DockerClientFactory.instance().isDockerAvailable()) {
      throw new IllegalStateException("-Pcontainers needs a Docker engine, and none was found");
    }
  }

  abstract static class Image extends SharedLockContract {
    @AutoClose final GenericContainer<?> server;
    private final String form;

    Image(String image, int port, String ready, String form) {
      this.form = form;
      server = new GenericContainer<>(image);
      server
          .withExposedPorts(port)
          .withEnv("POSTGRES_HOST_AUTH_METHOD", "trust")
          .withEnv("ZOO_TICK_TIME", "250")
          .waitingFor(Wait.forLogMessage("(?s).*" + ready + ".*", 1))
          .withCreateContainerCmdModifier(create ->
              create.getHostConfig().withPortBindings(PortBinding.parse("127.0.0.1::" + port)));
      server.start();
    }

    @Override
    protected String url() {
      return form.replace("ADDRESS", server.getHost() + ":" + server.getFirstMappedPort());
    }
  }

  @Nested
  class Redis extends Image {
    Redis() {
      super("redis:8", 6379, "Ready to accept connections", "redis://ADDRESS?lease=2s&sitOut=2s");
    }
  }

  @Nested
  class ZooKeeper extends Image {
    ZooKeeper() {
      super(
          "zookeeper:3.9", 2181, "Using checkIntervalMs", "zookeeper://ADDRESS?lease=2s&sitOut=2s");
    }
  }

  @Nested
  class Postgres extends Image {
    Postgres() {
      // The image first runs a server for its set-up, which does not listen on TCP.
      super(
          "postgres:18",
          5432,
          "listening on IPv4",
          "jdbc:postgresql://ADDRESS/postgres?user=postgres&lease=2s&sitOut=2s");
    }
  }
}
