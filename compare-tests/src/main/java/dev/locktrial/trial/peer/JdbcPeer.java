package dev.locktrial.trial.peer;

import com.zaxxer.hikari.HikariConfig;
import dev.locktrial.spi.LockUrl;
import javax.sql.DataSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.integration.jdbc.lock.DefaultLockRepository;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** Points HikariCP and Spring Integration at the database of a PostgreSQL lock URL. */
public final class JdbcPeer {
  private JdbcPeer() {}

  public static HikariConfig pool(LockUrl url) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url.toString());
    config.addDataSourceProperty("targetServerType", "primary");
    url.options().forEach(config::addDataSourceProperty);
    return config;
  }

  /** Runs the script that Spring Integration ships, in the connections' current schema. */
  public static void createTables(DataSource database) {
    new ResourceDatabasePopulator(
            new ClassPathResource("org/springframework/integration/jdbc/schema-postgresql.sql"))
        .execute(database);
  }

  /** Set up as a Spring context would do it. */
  public static DefaultLockRepository repository(DataSource database) {
    DefaultLockRepository repository = new DefaultLockRepository(database);
    repository.setTransactionManager(new DataSourceTransactionManager(database));
    repository.afterPropertiesSet();
    repository.afterSingletonsInstantiated();
    return repository;
  }
}
