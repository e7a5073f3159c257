package dev.locktrial.jdbc.postgres.table;

import dev.locktrial.encoding.ModeCodes;
import dev.locktrial.encoding.ScriptResults;
import dev.locktrial.jdbc.Session;
import dev.locktrial.jdbc.postgres.Database;
import dev.locktrial.jdbc.postgres.PostgresSession;
import dev.locktrial.sitout.SitOut;
import dev.locktrial.sitout.WatchedLane;
import dev.locktrial.sitout.WatchedLane.CheckIn;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.StoreContext;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** Runs each batch as one call of the stored procedure, and so as one commit. */
final class LeaseTableConnection implements WatchedLane.Wire<Request> {
  private final Database database;
  private final PostgresSession session;
  private final StoreContext context;
  private final SitOut sitOut;
  private final long keepMillis;
  private final String call;
  private final String checkIn;
  private final String server;
  private final LongSupplier askedAtMark;

  LeaseTableConnection(
      Database database,
      PostgresSession session,
      LeaseSchema schema,
      StoreContext context,
      SitOut sitOut,
      LongSupplier askedAtMark)
      throws SQLException {
    this.database = database;
    this.askedAtMark = askedAtMark;
    this.session = session;
    this.context = context;
    this.sitOut = sitOut;
    this.keepMillis = context.keepLatches().toMillis();
    this.call =
        schema.qualify("call ${schema}.locktrial_apply(?, ?, ?, ?, ?, ?, ?, ?, ?, null, null)");
    this.checkIn =
        schema.qualify("call ${schema}.locktrial_check_in(?, ?, ?, ?, ?, null, null, null)");
    this.server = serverOf(session);
    // A commit whose wait for a synchronous standby was cancelled succeeds with a warning.
    session.failOnWarnings();
  }

  @Override
  public List<Reply> exchange(List<Request> batch, Duration timeout) throws SQLException {
    long asked = askedAtMark.getAsLong();
    long[] numbers = new long[batch.size()];
    Arrays.setAll(
        numbers, i -> batch.get(i).operation() == Request.Operation.ARRIVE ? keepMillis : asked);
    session.setTimeout(timeout);
    return session.query(
        call,
        (row, _) -> replies(batch, row),
        context.serviceId(),
        context.term().toMillis(),
        sitOut.length().toMillis(),
        Math.max(1, timeout.toMillis()),
        column(batch, request -> request.operation().name()),
        column(batch, request -> request.claim().key()),
        column(batch, request -> request.claim().id()),
        column(batch, request -> modeAndSponsor(request.claim())),
        numbers);
  }

  @Override
  public String server() {
    return server;
  }

  @Override
  public boolean isReplaced(Duration timeout) throws SQLException {
    try (Session other = database.open(timeout)) {
      return !serverOf(other).equals(server);
    }
  }

  @Override
  public CheckIn checkIn(Duration keep, Optional<Duration> lastElsewhere, Duration timeout)
      throws SQLException {
    session.setTimeout(timeout);
    if (session.isBehindPooler) {
      requireSameServer(serverOf(session));
    }
    return session.query(
        checkIn,
        (row, _) -> CheckIn.ofMillis(row.getLong(1), row.getLong(2), row.getLong(3), false),
        context.term().toMillis(),
        sitOut.option().toMillis(),
        keep.toMillis(),
        lastElsewhere.map(Duration::toMillis).orElse(-1L),
        Math.max(1, timeout.toMillis()));
  }

  @Override
  public void close() {
    session.abort();
  }

  private static String serverOf(Session session) throws SQLException {
    return session.text("select " + LeaseSchema.SERVER);
  }

  /** A pooler can change servers under an open connection. */
  private void requireSameServer(String answering) throws SQLException {
    if (!answering.equals(server)) {
      throw new SQLException("the connection now leads to another server");
    }
  }

  private List<Reply> replies(List<Request> batch, ResultSet row) throws SQLException {
    Duration sitOut = Duration.ofMillis(row.getLong(1));
    List<Reply> replies = new ArrayList<>(batch.size());
    Array array = row.getArray(2);
    Long[] results = array == null ? new Long[0] : (Long[]) array.getArray();
    // After the results come the revision of the schema and the identity of the server.
    if (results.length <= batch.size() || results[batch.size()] < LeaseSchema.REVISION) {
      throw new SQLException("the schema has been put back to an earlier revision");
    }
    requireSameServer(results[batch.size() + 1].toString());
    for (Request request : batch) {
      long result = results[replies.size()];
      replies.add(
          switch (request.operation()) {
            case RENEW, RELEASE -> Reply.Found.of(result > 0);
            case QUEUE, TRY ->
                sitOut.isZero()
                    ? ScriptResults.ofAdmission(result)
                    : SitOut.reply("PostgreSQL", sitOut);
            case ARRIVE, COUNT -> ScriptResults.ofTally(result);
          });
    }
    return replies;
  }

  private static String modeAndSponsor(Claim claim) {
    return ModeCodes.of(claim.mode()) + (claim.sponsor() == null ? "" : " " + claim.sponsor());
  }

  private static String[] column(List<Request> batch, Function<Request, String> field) {
    return batch.stream().map(field).toArray(String[]::new);
  }
}
