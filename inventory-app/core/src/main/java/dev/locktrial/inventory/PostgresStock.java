package dev.locktrial.inventory;

import com.zaxxer.hikari.HikariDataSource;
import dev.locktrial.fence.Reading;
import dev.locktrial.fence.Stamp;
import dev.locktrial.jdbc.fence.SqlFence;
import dev.locktrial.spi.Resources;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.OptionalLong;

/**
 * Stock in PostgreSQL: a row of the table {@code stock} has a column for each counter. Every
 * statement commits by itself, so that no row lock does the distributed lock's job.
 */
public final class PostgresStock implements Stock {
  private static final String SCHEMA = Resources.text(PostgresStock.class, "schema.sql");
  private static final String RESTOCK = Resources.text(PostgresStock.class, "restock.sql");
  private static final String REMAINING = Resources.text(PostgresStock.class, "remaining.sql");
  private static final String WRITE_PLAIN = Resources.text(PostgresStock.class, "write-plain.sql");
  private static final SqlFence FENCE = new SqlFence("stock", "item");
  private static final int CONNECTIONS = 8;
  private static final int TIMEOUT_SECONDS = 10;

  private final HikariDataSource pool = new HikariDataSource();

  /** Connects to a JDBC URL, and creates the table if it is missing. */
  public PostgresStock(String url) {
    pool.setJdbcUrl(url);
    pool.setPoolName("stock");
    pool.setMinimumIdle(1);
    pool.setMaximumPoolSize(CONNECTIONS);
    pool.setConnectionTimeout(TIMEOUT_SECONDS * 1000L);
    pool.addDataSourceProperty("socketTimeout", Integer.toString(TIMEOUT_SECONDS));
    try {
      update(SCHEMA);
    } catch (StockException e) {
      pool.close();
      throw e;
    }
  }

  @Override
  public void restock(String item, long quantity) {
    update(RESTOCK, item, quantity, quantity);
  }

  @Override
  public Counts remaining(String item) {
    try (Connection connection = pool.getConnection();
        PreparedStatement query = connection.prepareStatement(REMAINING)) {
      query.setString(1, item);
      try (ResultSet row = query.executeQuery()) {
        if (!row.next()) {
          throw new NoSuchElementException("There is no stock of " + item);
        }
        return counts(row);
      }
    } catch (SQLException e) {
      throw new StockException(e);
    }
  }

  @Override
  public Reading<Counts> read(String item, long token) {
    try (Connection connection = pool.getConnection()) {
      return FENCE.read(connection, item, token, PostgresStock::counts);
    } catch (SQLException e) {
      throw new StockException(e);
    }
  }

  @Override
  public void write(String item, Stamp stamp, long fenced, OptionalLong plain) {
    Map<String, Long> columns = new HashMap<>();
    columns.put("fenced", fenced);
    plain.ifPresent(count -> columns.put("plain", count));
    try (Connection connection = pool.getConnection()) {
      FENCE.write(connection, item, stamp, columns);
    } catch (SQLException e) {
      throw new StockException(e);
    }
  }

  @Override
  public void writePlain(String item, long plain) {
    update(WRITE_PLAIN, plain, item);
  }

  @Override
  public void close() {
    pool.close();
  }

  private void update(String sql, Object... parameters) {
    try (Connection connection = pool.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      statement.execute();
    } catch (SQLException e) {
      throw new StockException(e);
    }
  }

  private static Counts counts(ResultSet row) throws SQLException {
    return new Counts(row.getLong("plain"), row.getLong("fenced"));
  }
}
