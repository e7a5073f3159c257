package dev.locktrial.jdbc.fence;

import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.fence.FencedOutException;
import dev.locktrial.fence.Reading;
import dev.locktrial.fence.Stamp;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Route;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class SqlFenceTest {
  private static Cluster server;

  private final SqlFence fence = new SqlFence("public.account", "id");
  private Connection connection;

  @BeforeAll
  static void start() {
    server = Clusters.postgres();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void createTable() throws SQLException {
    connection = DriverManager.getConnection(server.url());
    execute(
        """
        DROP TABLE IF EXISTS account;
        CREATE TABLE account (id int PRIMARY KEY, balance int, fence_token bigint, fence_nonce text);
        INSERT INTO account VALUES (1, 20), (2, 20)
        """);
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void theLastReaderOfEachRowWritesIt() throws SQLException {
    Reading<Integer> reading = read(7);
    fence.read(connection, 2, 99, row -> row.getInt("balance"));

    write(reading.stamp(), reading.value() - 1);

    assertThat(query("SELECT array_agg(balance ORDER BY id) FROM account")).isEqualTo("{19,20}");
  }

  @Test
  void aStaleWriteIsRefusedOnceTheSuccessorHasOnlyRead() throws SQLException {
    Stamp stale = read(1).stamp();
    read(2);

    assertThatThrownBy(() -> write(stale, 0)).isInstanceOf(FencedOutException.class);
    assertThat(balance()).isEqualTo("20");
  }

  @Test
  void onlyOneOfTwoReadersWithTheSameTokenWrites() throws SQLException {
    Stamp earlier = read(5).stamp();
    write(read(5).stamp(), 19);

    assertThatThrownBy(() -> write(earlier, 0)).isInstanceOf(FencedOutException.class);
    assertThat(balance()).isEqualTo("19");
  }

  @Test
  void aLowerTokenCannotReadAndLeavesTheStampAlone() throws SQLException {
    Stamp current = read(Long.MAX_VALUE).stamp();

    assertThatThrownBy(() -> read(Long.MAX_VALUE - 1))
        .isInstanceOf(FencedOutException.class)
        .hasMessageContaining("later token " + Long.MAX_VALUE);
    write(current, 19);
    assertThat(balance()).isEqualTo("19");
  }

  @Test
  void aMissingRowIsNotARefusal() {
    assertThatThrownBy(() -> fence.read(connection, 3, 1, row -> 0))
        .isInstanceOf(NoSuchElementException.class);
  }

  @Test
  void aKeyThatIsNotUniqueIsReported() {
    assertThatIllegalStateException()
        .isThrownBy(() -> new SqlFence("account", "balance").read(connection, 20, 1, row -> 0))
        .withMessageContaining("unique");
  }

  @Test
  void itJoinsTheCallersTransactionAndARefusalLeavesThatUsable() throws SQLException {
    connection.setAutoCommit(false);
    write(read(9).stamp(), 19);
    assertThatThrownBy(() -> read(8)).isInstanceOf(FencedOutException.class);
    assertThat(balance()).isEqualTo("19");

    connection.rollback();

    assertThat(read(1).value()).isEqualTo(20);
  }

  @Test
  void aWriteThatWasHeldUpDoesNotUndoALaterOneOfTheSameHolder() throws SQLException {
    Stamp stamp = read(5).stamp();
    try (Route route = server.openRoute();
        Connection slow = DriverManager.getConnection(with(route.url(), "ApplicationName=slow"))) {
      slow.setNetworkTimeout(Runnable::run, 100);
      route.blackHole();
      assertThatThrownBy(() -> fence.write(slow, 1, stamp, Map.of("balance", 19)))
          .isInstanceOf(SQLException.class);
      route.awaitHeldBytes();
      write(stamp, 19);
      new SqlFence("account", "id").write(connection, 1, stamp, Map.of("balance", 18));

      route.heal();
      eventually()
          .until(() ->
              query("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'slow'")
                  .equals("0"));
    }

    assertThat(balance()).isEqualTo("18");
  }

  @Test
  void aLateCopyOfAReadRevivesNoWrite() throws SQLException {
    List<PreparedStatement> sent = new ArrayList<>();
    Stamp stamp = fence.read(keeping(sent), 1, 5, row -> 0).stamp();
    fence.write(keeping(sent), 1, stamp, Map.of("balance", 19));
    write(read(5).stamp(), 18);

    assertThat(sent).hasSize(2).allSatisfy(PreparedStatement::execute);

    assertThat(balance()).isEqualTo("18");
  }

  @Test
  void aWriteThatIsSentTwiceIsAcceptedTwice() throws SQLException {
    List<PreparedStatement> sent = new ArrayList<>();
    fence.write(keeping(sent), 1, read(5).stamp(), Map.of("balance", 19));

    assertThat(sent.get(0).executeUpdate()).isOne();
  }

  @Test
  void aStampStillWritesAfterAWriteWasRolledBack() throws SQLException {
    Stamp stamp = read(5).stamp();
    write(stamp, 19);
    connection.setAutoCommit(false);
    write(stamp, 18);
    connection.rollback();

    write(stamp, 17);
    connection.commit();

    assertThat(balance()).isEqualTo("17");
  }

  @Test
  void aStampThatAnEarlierVersionStoredIsHonoured() throws SQLException {
    Stamp mine = read(5).stamp();
    write(mine, 19);
    execute("UPDATE account SET fence_token = 6, fence_nonce = 'earlier'");

    assertThatThrownBy(() -> write(mine, 0)).isInstanceOf(FencedOutException.class);
    assertThatThrownBy(() -> read(5)).isInstanceOf(FencedOutException.class);
    write(new Stamp(6, "earlier"), 18);
    assertThat(balance()).isEqualTo("18");
  }

  @Test
  void aColumnCanBeSetToNull() throws SQLException {
    fence.write(connection, 1, read(1).stamp(), Collections.singletonMap("balance", null));

    assertThat(balance()).isNull();
  }

  @Test
  void namesAreNeverReadAsSql() throws SQLException {
    execute(
        """
        CREATE TABLE "Odd""; --" ("${table}?" int, "a = 1, $1" int, fence_token bigint, fence_nonce text);
        INSERT INTO "Odd""; --" VALUES (1, 20)
        """);
    SqlFence odd = new SqlFence("Odd\"; --", "${table}?");

    odd.write(connection, 1, odd.read(connection, 1, 1, row -> 0).stamp(), Map.of("a = 1, $1", 19));

    Reading<Integer> after = odd.read(connection, 1, 2, row -> row.getInt(2));
    assertThat(after.value()).isEqualTo(19);
  }

  @Test
  void namesThatCannotBeQuotedAndWritesToTheStampAreRefused() throws SQLException {
    for (String table : List.of("", "a.", "a.b.c", "a\0b", "x".repeat(64))) {
      assertThatIllegalArgumentException().isThrownBy(() -> new SqlFence(table, "id"));
    }
    Stamp stamp = read(1).stamp();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fence.write(connection, 1, stamp, Map.of("fence_token", 0)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fence.write(connection, 1, stamp, Map.of()));
  }

  private Reading<Integer> read(long token) throws SQLException {
    return fence.read(connection, 1, token, row -> row.getInt("balance"));
  }

  private void write(Stamp stamp, int balance) throws SQLException {
    fence.write(connection, 1, stamp, Map.of("balance", balance));
  }

  /** A connection whose statements stay open in the list, so that a test can send them again. */
  private Connection keeping(List<PreparedStatement> sent) {
    return proxy(
        Connection.class,
        (self, prepare, sql) -> {
          PreparedStatement statement = (PreparedStatement) prepare.invoke(connection, sql);
          sent.add(statement);
          return proxy(
              PreparedStatement.class,
              (_, method, arguments) ->
                  method.getName().equals("close") ? null : method.invoke(statement, arguments));
        });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private String balance() throws SQLException {
    return query("SELECT balance FROM account WHERE id = 1");
  }

  private String query(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      return row.getString(1);
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
