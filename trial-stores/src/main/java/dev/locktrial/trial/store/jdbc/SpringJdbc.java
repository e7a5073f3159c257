package dev.locktrial.trial.store.jdbc;

import com.zaxxer.hikari.HikariConfig;
import dev.locktrial.url.LockUrl;
import javax.sql.DataSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.integration.jdbc.lock.DefaultLockRepository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.transaction.support.TransactionTemplate;

/** Points HikariCP and Spring Integration at the database of a PostgreSQL lock URL. */
final class SpringJdbc {
  private static final String SCHEMA = "org/springframework/integration/jdbc/schema-postgresql.sql";

  private SpringJdbc() {}

  static HikariConfig pool(LockUrl url) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url.toString());
    config.addDataSourceProperty("targetServerType", "primary");
    url.options().forEach(config::addDataSourceProperty);
    return config;
  }

  /** Runs the script that Spring Integration ships, unless the current schema has its tables. */
  static void createTables(DataSource database) {
    JdbcTemplate jdbc = new JdbcTemplate(database);
    new TransactionTemplate(new DataSourceTransactionManager(database))
        .executeWithoutResult(transaction -> {
          // Several workers start at once, and only one of them may create the tables.
          jdbc.execute("select pg_advisory_xact_lock(hashtext(current_schema()))");
          if (jdbc.queryForObject("select to_regclass('int_lock')::text", String.class) == null) {
            new ResourceDatabasePopulator(new ClassPathResource(SCHEMA)).execute(database);
          }
        });
  }

  /** Set up as a Spring context would do it. */
  static DefaultLockRepository repository(DataSource database) {
    DefaultLockRepository repository = new DefaultLockRepository(database);
    repository.setTransactionManager(new DataSourceTransactionManager(database));
    repository.afterPropertiesSet();
    repository.afterSingletonsInstantiated();
    return repository;
  }
}
