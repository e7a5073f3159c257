package dev.locktrial.testkit;

import dev.locktrial.testkit.postgres.PostgresCluster;
import dev.locktrial.testkit.process.Platform;
import dev.locktrial.testkit.process.Unprivileged;
import dev.locktrial.testkit.proxy.Tls;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A PgBouncer in front of a PostgreSQL cluster. It must be installed on the machine. */
public final class PgBouncer implements AutoCloseable {
  private final Pooler pooler;

  private PgBouncer(Pooler pooler) {
    this.pooler = pooler;
  }

  /** Whether {@code pgbouncer} is on the PATH or in /usr/sbin. */
  public static boolean isInstalled() {
    return Platform.find("pgbouncer").isPresent();
  }

  /**
   * Starts a pooler for the cluster's present primary, which gives each transaction whichever
   * server connection is free. It asks clients for the cluster's password, if there is one, and not
   * for TLS. It closes with the cluster at the latest.
   */
  public static PgBouncer inTransactionMode(Cluster cluster) {
    if (!(cluster instanceof PostgresCluster postgres)) {
      throw new IllegalArgumentException(
          "PgBouncer needs a PostgreSQL cluster, not " + cluster.url());
    }
    Path program =
        Platform.find("pgbouncer")
            .orElseThrow(() ->
                new IllegalStateException("pgbouncer is neither on the PATH nor in /usr/sbin"));
    return ClusterContext.build(
        "pgbouncer",
        postgres.context.options,
        context -> {
          postgres.context.onClose(context::close);
          Pooler pooler = new Pooler(context, program, postgres);
          pooler.start();
          return new PgBouncer(pooler);
        });
  }

  /** A JDBC URL that goes through the pooler. */
  public String url() {
    return "jdbc:postgresql://" + pooler.address() + "/postgres?user=postgres";
  }

  @Override
  public void close() {
    pooler.context.close();
  }

  private static final class Pooler extends Server {
    private final Path program;
    private final PostgresCluster postgres;

    Pooler(ClusterContext context, Path program, PostgresCluster postgres) throws IOException {
      super(context, "pgbouncer");
      this.program = program;
      this.postgres = postgres;
    }

    @Override
    protected List<String> prepare() throws IOException {
      Optional<String> password = options.password();
      Path users =
          Unprivileged.write(
              directory.resolve("users.txt"),
              "\"postgres\" \"" + password.orElse("").replace("\"", "\"\"") + "\"\n");
      String settings =
          """
          [databases]
          postgres = host=127.0.0.1 port=%s
          [pgbouncer]
          listen_addr = 127.0.0.1
          listen_port = %s
          unix_socket_dir =
          pool_mode = transaction
          server_round_robin = 1
          max_client_conn = 500
          ignore_startup_parameters = extra_float_digits
          auth_type = %s
          auth_file = %s
          server_tls_sslmode = %s
          """
              .formatted(
                  postgres.primary().address().port(),
                  address().port(),
                  password.isPresent() ? "scram-sha-256" : "trust",
                  users,
                  options.tls() ? "require" : "disable");
      return Unprivileged.command(
          program.toString(),
          Unprivileged.write(directory.resolve("pgbouncer.ini"), settings).toString());
    }

    @Override
    protected boolean answers() throws IOException {
      Tls.connect(address(), false, Duration.ofSeconds(1)).close();
      return true;
    }
  }
}
