package dev.locktrial.jdbc.fence;

import dev.locktrial.fence.FencedOutException;
import dev.locktrial.fence.Reading;
import dev.locktrial.fence.Stamp;
import dev.locktrial.fence.WriteNumbers;
import dev.locktrial.support.Resources;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Guards the rows of one PostgreSQL table against stale lock holders. Immutable.
 *
 * <p>The table needs the columns {@code fence_token bigint} and {@code fence_nonce text}. A read
 * stamps the row, and a write is accepted only until the next read, and only if no later write has
 * overtaken it. Each is one statement in the caller's transaction, if there is one. A refusal
 * leaves that transaction open: roll it back.
 */
public final class SqlFence {
  private static final String READ = Resources.text(SqlFence.class, "read.sql");
  private static final String SEEN = Resources.text(SqlFence.class, "seen.sql");
  private static final String WRITE = Resources.text(SqlFence.class, "write.sql");
  private static final Pattern SLOT = Pattern.compile("\\$\\{(\\w+)}");

  private final String table;
  private final String keyColumn;

  /**
   * Names are quoted, so give them as the catalog has them, which is usually in lower case.
   *
   * @param table {@code table} or {@code schema.table}
   * @param keyColumn a unique column
   */
  public SqlFence(String table, String keyColumn) {
    this.table = Identifiers.table(table);
    this.keyColumn = Identifiers.quote(keyColumn);
  }

  /**
   * Stamps a row and reads it.
   *
   * @throws FencedOutException if the row has been read with a larger token
   * @throws NoSuchElementException if there is no such row
   */
  public <T extends @Nullable Object> Reading<T> read(
      Connection connection, Object key, long token, RowReader<T> reader) throws SQLException {
    String nonce = Stamp.fresh(token).nonce();
    try (PreparedStatement read = connection.prepareStatement(fill(READ, ""))) {
      bind(read, List.of(token, nonce, key, token));
      try (ResultSet row = read.executeQuery()) {
        if (!row.next()) {
          throw whyUnread(connection, key, token);
        }
        Stamp stamp = new Stamp(token, row.getString("fence_nonce"));
        T value = reader.read(row);
        if (row.next()) {
          throw new IllegalStateException(describe(key) + " is several rows: use a unique column");
        }
        return new Reading<T>(value, stamp);
      }
    }
  }

  /**
   * Sets some columns of a row.
   *
   * @param values by column name
   * @throws FencedOutException if the row is gone, no longer bears the stamp, or has had a later
   *     write
   */
  public void write(Connection connection, Object key, Stamp stamp, Map<String, ?> values)
      throws SQLException {
    if (values.isEmpty()) {
      throw new IllegalArgumentException("A write needs at least one column");
    }
    StringJoiner assignments = new StringJoiner(", ");
    List<@Nullable Object> parameters = new ArrayList<>();
    // Sorted, so that the same columns always make the same prepared statement.
    for (Map.Entry<String, ?> value : new TreeMap<>(values).entrySet()) {
      String column = value.getKey();
      if (column.equals("fence_token") || column.equals("fence_nonce")) {
        throw new IllegalArgumentException("Only the fence may set " + column);
      }
      assignments.add(Identifiers.quote(column) + " = ?");
      parameters.add(value.getValue());
    }
    long number = WriteNumbers.next();
    Collections.addAll(
        parameters, stamp.nonce() + "/" + number, key, stamp.token(), stamp.nonce(), number);
    try (PreparedStatement write =
        connection.prepareStatement(fill(WRITE, assignments.toString()))) {
      bind(write, parameters);
      if (write.executeUpdate() == 0) {
        throw FencedOutException.onWrite(describe(key), stamp);
      }
    }
  }

  private RuntimeException whyUnread(Connection connection, Object key, long token)
      throws SQLException {
    try (PreparedStatement seen = connection.prepareStatement(fill(SEEN, ""))) {
      bind(seen, List.of(key));
      try (ResultSet row = seen.executeQuery()) {
        // A row with no larger token was inserted after the read had missed it.
        return row.next() && row.getLong(1) > token
            ? FencedOutException.onRead(describe(key), token, row.getLong(1))
            : new NoSuchElementException("There is no row " + describe(key));
      }
    }
  }

  /** Fills every slot in one pass, so that a name which looks like a slot stays a name. */
  private String fill(String template, String assignments) {
    Map<String, String> slots =
        Map.of("table", table, "key", keyColumn, "assignments", assignments);
    return SLOT.matcher(template)
        .replaceAll(slot -> Matcher.quoteReplacement(slots.get(slot.group(1))));
  }

  private String describe(Object key) {
    return table + "[" + keyColumn + " = " + key + "]";
  }

  private static void bind(PreparedStatement statement, List<?> parameters) throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      statement.setObject(i + 1, parameters.get(i));
    }
  }

  /** Makes a value from the current row, without moving the cursor. */
  @FunctionalInterface
  public interface RowReader<T extends @Nullable Object> {
    T read(ResultSet row) throws SQLException;
  }
}
