package dev.locktrial.inventory;

import com.zaxxer.hikari.HikariDataSource;
import dev.locktrial.fence.Reading;
import dev.locktrial.fence.Stamp;
import dev.locktrial.jdbc.fence.SqlFence;
import dev.locktrial.support.Resources;
import dev.locktrial.url.LockUrl;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Stock in PostgreSQL: a row of {@code stock} has a column for each counter, and {@code
 * stock_order} has a row for each order. Each read commits at once, since a row lock would
 * otherwise hide a broken distributed lock.
 */
final class PostgresStock implements Stock {
  private static final String SCHEMA = Resources.text(PostgresStock.class, "schema.sql");
  private static final String RESTOCK = Resources.text(PostgresStock.class, "restock.sql");
  private static final String REMAINING = Resources.text(PostgresStock.class, "remaining.sql");
  private static final String WRITE_PLAIN = Resources.text(PostgresStock.class, "write-plain.sql");
  private static final String FIND_ORDER = Resources.text(PostgresStock.class, "find-order.sql");
  private static final String RECORD_ORDER =
      Resources.text(PostgresStock.class, "record-order.sql");
  private static final String INTRODUCE = Resources.text(PostgresStock.class, "introduce.sql");
  private static final SqlFence FENCE = new SqlFence("stock", "item");
  private static final int CONNECTIONS = 8;
  private static final int TIMEOUT_SECONDS = 10;

  private interface Step<T> {
    T run(Connection connection) throws SQLException;
  }

  private final HikariDataSource pool = new HikariDataSource();
  private final JdbcTemplate jdbc = new JdbcTemplate(pool);
  private final TransactionTemplate transactions =
      new TransactionTemplate(new DataSourceTransactionManager(pool));

  /** Connects to a JDBC URL, and creates the tables if they are missing. */
  PostgresStock(String url) {
    // Options travel apart from the URL, which drivers and pools put into their errors.
    LockUrl parts = new LockUrl(url, Map.of());
    pool.setJdbcUrl(parts.toString());
    pool.setPoolName("stock");
    pool.setMinimumIdle(1);
    pool.setMaximumPoolSize(CONNECTIONS);
    pool.setConnectionTimeout(parts.count("connectTimeout").orElse(TIMEOUT_SECONDS) * 1000L);
    pool.addDataSourceProperty("socketTimeout", Integer.toString(TIMEOUT_SECONDS));
    parts.options().forEach(pool::addDataSourceProperty);
    try {
      call(() -> jdbc.update(SCHEMA));
    } catch (StockException e) {
      pool.close();
      throw e;
    }
  }

  /** In a transaction, so that a statement which times out and arrives later is never committed. */
  @Override
  public void restock(String item, long quantity) {
    call(() -> transactions.execute(status -> jdbc.update(RESTOCK, item, quantity, quantity)));
  }

  @Override
  public void introduce(String item) {
    call(() -> jdbc.update(INTRODUCE, item));
  }

  @Override
  public StockSnapshot read(Order order) {
    Counts counts =
        call(() -> jdbc.query(REMAINING, (row, n) -> counts(row), order.item())).stream()
            .findAny()
            .orElseThrow(() -> new NoSuchElementException("There is no stock of " + order.item()));
    return new StockSnapshot(counts, bought(order));
  }

  /**
   * Looks for the order only after the item is stamped, because no earlier attempt at that order
   * can commit from then on.
   */
  @Override
  public Reading<StockSnapshot> read(Order order, long token) {
    Reading<Counts> counts =
        call(() ->
            onConnection(
                connection -> FENCE.read(connection, order.item(), token, PostgresStock::counts)));
    return new Reading<>(new StockSnapshot(counts.value(), bought(order)), counts.stamp());
  }

  @Override
  public void write(Order order, Stamp stamp, long fenced, OptionalLong plain) {
    Map<String, Long> columns = new HashMap<>();
    columns.put("fenced", fenced);
    plain.ifPresent(count -> columns.put("plain", count));
    sell(
        order,
        plain,
        () ->
            onConnection(connection -> {
              FENCE.write(connection, order.item(), stamp, columns);
              return 1;
            }));
  }

  @Override
  public void writePlain(Order order, long plain) {
    sell(order, OptionalLong.of(plain), () -> jdbc.update(WRITE_PLAIN, plain, order.item()));
  }

  @Override
  public void close() {
    pool.close();
  }

  private void sell(Order order, OptionalLong plain, Supplier<Integer> write) {
    if (order.key().isEmpty() || plain.isEmpty()) {
      call(write);
      return;
    }
    call(() ->
        transactions.execute(status ->
            write.get()
                + jdbc.update(
                    RECORD_ORDER, order.item(), order.key().get(), plain.getAsLong() + 1)));
  }

  private OptionalLong bought(Order order) {
    return order.key().stream()
        .flatMap(key ->
            call(() -> jdbc.query(FIND_ORDER, (row, n) -> row.getLong(1), order.item(), key))
                .stream())
        .mapToLong(Long::longValue)
        .findAny();
  }

  private <T> T onConnection(Step<T> step) {
    return jdbc.execute((ConnectionCallback<T>) step::run);
  }

  private static <T> T call(Supplier<T> statement) {
    try {
      return statement.get();
    } catch (DataAccessException | TransactionException e) {
      throw new StockException(e);
    }
  }

  private static Counts counts(ResultSet row) throws SQLException {
    return new Counts(row.getLong("plain"), row.getLong("fenced"));
  }
}
