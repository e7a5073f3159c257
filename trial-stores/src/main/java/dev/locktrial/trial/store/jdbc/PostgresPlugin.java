package dev.locktrial.trial.store.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.locktrial.jdbc.postgres.advisory.AdvisoryBackend;
import dev.locktrial.jdbc.postgres.table.PostgresBackend;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.trial.contender.BenchStore;
import dev.locktrial.trial.contender.BenchTarget;
import dev.locktrial.trial.contender.Client;
import dev.locktrial.trial.contender.Contender;
import dev.locktrial.trial.subject.Deployment;
import dev.locktrial.trial.subject.JavaLock;
import dev.locktrial.trial.subject.Servers;
import dev.locktrial.trial.subject.StorePlugin;
import dev.locktrial.trial.subject.Subject;
import dev.locktrial.trial.subject.TrialLock;
import dev.locktrial.trial.subject.TrialLock.Held;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.postgresql.Driver;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;
import org.springframework.jdbc.core.JdbcTemplate;

/** A PostgreSQL database. The benchmark keeps its tables in a schema of its own. */
public final class PostgresPlugin implements StorePlugin, BenchStore {
  @Override
  public List<Subject> subjects() {
    return List.of(
        Subject.backend("postgres", Servers.POSTGRES),
        Subject.prefixedBackend("postgres-advisory", Servers.POSTGRES, "advisory:"),
        Subject.library("stock-spring-jdbc", Servers.POSTGRES, PostgresPlugin::springForTrial));
  }

  @Override
  public Map<Servers, Function<Deployment, Cluster>> clusters() {
    return Map.of(Servers.POSTGRES, PostgresPlugin::startForTrial);
  }

  private static Cluster startForTrial(Deployment deployment) {
    // Spring's registry takes a pool of ten connections for each worker. A standby does not start
    // with a limit below the 100 that its data was created with.
    int connections = Math.max(100, 70 + 10 * deployment.workers());
    return Clusters.postgresWithStandby(
        deployment.serverOptions().withSetting("max_connections", Integer.toString(connections)));
  }

  @Override
  public Map<String, String> settings(Deployment deployment) {
    return Map.of(
        "PostgreSQL standby", deployment.synchronousStandby() ? "synchronous" : "asynchronous");
  }

  @Override
  public Map<String, Class<?>> libraries() {
    return Map.of("Spring Integration", JdbcLockRegistry.class, "pgjdbc", Driver.class);
  }

  @Override
  public String name() {
    return "postgres";
  }

  @Override
  public Set<String> schemes() {
    return Set.of("jdbc:postgresql");
  }

  /** PostgreSQL's usual memory, and room for eight clients with a default pool each. */
  @Override
  public Cluster startForBenchmark() {
    return Clusters.postgres(
        ServerOptions.defaults()
            .withSetting("max_connections", "200")
            .withSetting("shared_buffers", "128MB"));
  }

  @Override
  public List<OwnBackend> backends() {
    return List.of(
        new OwnBackend(
            "postgres",
            new PostgresBackend(),
            target -> target.service(target.url().toString()).option("schema", target.prefix())),
        new OwnBackend(
            "postgres-advisory",
            new AdvisoryBackend(),
            target -> target.service("advisory:" + target.url())));
  }

  @Override
  public List<Contender> peers() {
    return List.of(
        Contender.peer("stock-spring-jdbc", PostgresPlugin::springForBenchmark),
        Contender.bare("bare-sql", PostgresPlugin::bare));
  }

  /** A proxy's address would not match the name in the server's certificate. */
  @Override
  public List<Address> proxiable(LockUrl url) {
    return url.text("sslmode").orElse("").equals("verify-full") ? List.of() : url.addresses(5432);
  }

  @Override
  public void check(LockUrl url) {
    if (Stream.of("lease", "keepLatches", "sitOut", "schema")
        .anyMatch(url.options()::containsKey)) {
      throw new IllegalArgumentException("bench takes only the JDBC driver's options in a URL");
    }
  }

  @Override
  public void prepare(BenchTarget target) {
    try (HikariDataSource database = pool(target)) {
      JdbcTemplate jdbc = new JdbcTemplate(database);
      jdbc.execute("create schema if not exists " + target.prefix());
      jdbc.execute("create table bare_lock (name text primary key, owner text not null)");
      SpringJdbc.createTables(database);
    }
  }

  @Override
  public void cleanUp(BenchTarget target) {
    try (HikariDataSource database = pool(target)) {
      new JdbcTemplate(database).execute("drop schema if exists " + target.prefix() + " cascade");
    }
  }

  /** {@code JdbcLockRegistry}, with the term as its time to live. It renews nothing by itself. */
  private static TrialLock springForTrial(String url, Duration term) {
    HikariDataSource database = new HikariDataSource(SpringJdbc.pool(new LockUrl(url, Map.of())));
    SpringJdbc.createTables(database);
    JdbcLockRegistry registry = new JdbcLockRegistry(SpringJdbc.repository(database), term);
    return new JavaLock<>(registry::obtain, _ -> Held.SILENT, database::close);
  }

  private static Client springForBenchmark(BenchTarget target) {
    HikariDataSource database = pool(target);
    return Client.ofLocks(new JdbcLockRegistry(SpringJdbc.repository(database))::obtain, database);
  }

  /** One durable statement to lock and one to unlock, with no expiry, token or queue. */
  private static Client bare(BenchTarget target) {
    HikariDataSource database = pool(target);
    JdbcTemplate jdbc = new JdbcTemplate(database);
    return new Client(
        name -> {
          String owner = Thread.currentThread().getName();
          while (jdbc.update(
                  "insert into bare_lock values (?, ?) on conflict do nothing", name, owner)
              == 0) {
            Thread.sleep(1);
          }
          return () ->
              jdbc.update("delete from bare_lock where name = ? and owner = ?", name, owner);
        },
        database);
  }

  private static HikariDataSource pool(BenchTarget target) {
    HikariConfig config = SpringJdbc.pool(target.url());
    config.addDataSourceProperty("currentSchema", target.prefix());
    return new HikariDataSource(config);
  }
}
