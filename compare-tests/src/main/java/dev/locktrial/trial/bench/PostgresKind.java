package dev.locktrial.trial.bench;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.locktrial.inventory.peer.JdbcPeer;
import dev.locktrial.jdbc.AdvisoryBackend;
import dev.locktrial.jdbc.PostgresBackend;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;
import org.springframework.jdbc.core.JdbcTemplate;

/** A PostgreSQL database. The run keeps its tables in a schema of its own. */
final class PostgresKind implements StoreKind {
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
  public String start(Closer closer) {
    return closer
        .add(
            Clusters.postgres(
                ServerOptions.defaults()
                    .withSetting("max_connections", "200")
                    .withSetting("shared_buffers", "128MB")))
        .url();
  }

  @Override
  public List<Contender> contenders() {
    return Stream.of(
            Ours.everyInterface(
                "postgres",
                new PostgresBackend(),
                venue -> Ours.at(venue.url().toString(), venue).option("schema", venue.prefix())),
            Ours.everyInterface(
                "postgres-advisory",
                new AdvisoryBackend(),
                venue -> Ours.at("advisory:" + venue.url(), venue)),
            Stream.of(
                Contender.peer("stock-spring-jdbc", PostgresKind::spring),
                Contender.bare("bare-sql", PostgresKind::bare)))
        .flatMap(group -> group)
        .toList();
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
  public void prepare(Venue venue) {
    try (HikariDataSource database = pool(venue)) {
      JdbcTemplate jdbc = new JdbcTemplate(database);
      jdbc.execute("create schema if not exists " + venue.prefix());
      jdbc.execute("create table bare_lock (name text primary key, owner text not null)");
      JdbcPeer.createTables(database);
    }
  }

  @Override
  public void cleanUp(Venue venue) {
    try (HikariDataSource database = pool(venue)) {
      new JdbcTemplate(database).execute("drop schema if exists " + venue.prefix() + " cascade");
    }
  }

  private static Client spring(Venue venue) {
    HikariDataSource database = pool(venue);
    return Client.ofLocks(new JdbcLockRegistry(JdbcPeer.repository(database))::obtain, database);
  }

  /** One durable statement to lock and one to unlock, with no expiry, token or queue. */
  private static Client bare(Venue venue) {
    HikariDataSource database = pool(venue);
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

  private static HikariDataSource pool(Venue venue) {
    HikariConfig config = JdbcPeer.pool(venue.url());
    config.addDataSourceProperty("currentSchema", venue.prefix());
    return new HikariDataSource(config);
  }
}
