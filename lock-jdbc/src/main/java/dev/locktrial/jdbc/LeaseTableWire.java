package dev.locktrial.jdbc;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Lane;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.StoreContext;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** Runs each batch as one call of the stored procedure, and so as one commit. */
final class LeaseTableWire implements Lane.Wire<Request> {
  private final Session session;
  private final StoreContext context;
  private final long sitOutMillis;
  private final long keepMillis;
  private final String call;
  private final LongSupplier stamp;

  LeaseTableWire(
      Session session,
      LeaseSchema schema,
      StoreContext context,
      Duration sitOut,
      LongSupplier stamp) {
    this.stamp = stamp;
    this.session = session;
    this.context = context;
    this.sitOutMillis = sitOut.toMillis();
    this.keepMillis = context.keepLatches().toMillis();
    this.call =
        schema.qualify("call ${schema}.locktrial_apply(?, ?, ?, ?, ?, ?, ?, ?, ?, null, null)");
    // A commit whose wait for a synchronous standby was cancelled succeeds with a warning.
    session.failOnWarnings();
  }

  @Override
  public List<Reply> exchange(List<Request> batch, Duration timeout) throws SQLException {
    long asked = stamp.getAsLong();
    long[] stamps = new long[batch.size()];
    Arrays.setAll(
        stamps, i -> batch.get(i).operation() == Request.Operation.ARRIVE ? keepMillis : asked);
    session.setTimeout(timeout);
    return session.query(
        call,
        (row, n) -> replies(batch, row),
        context.serviceId(),
        context.term().toMillis(),
        sitOutMillis,
        Math.max(1, timeout.toMillis()),
        column(batch, request -> request.operation().name()),
        column(batch, request -> request.claim().key()),
        column(batch, request -> request.claim().id()),
        column(batch, request -> modeAndSponsor(request.claim())),
        stamps);
  }

  @Override
  public void close() {
    session.abort();
  }

  private static List<Reply> replies(List<Request> batch, ResultSet row) throws SQLException {
    Duration sitOut = Duration.ofMillis(row.getLong(1));
    List<Reply> replies = new ArrayList<>(batch.size());
    Long[] results = batch.isEmpty() ? new Long[0] : (Long[]) row.getArray(2).getArray();
    for (Request request : batch) {
      long result = results[replies.size()];
      replies.add(
          switch (request.operation()) {
            case RENEW, RELEASE -> Reply.Found.of(result > 0);
            case QUEUE, TRY ->
                sitOut.isZero()
                    ? Reply.ofAdmission(result)
                    : StoreContext.sittingOut("PostgreSQL", sitOut);
            case ARRIVE, COUNT -> Reply.ofTally(result);
          });
    }
    return replies;
  }

  private static String modeAndSponsor(Claim claim) {
    return claim.mode().code() + (claim.sponsor() == null ? "" : " " + claim.sponsor());
  }

  private static String[] column(List<Request> batch, Function<Request, String> field) {
    return batch.stream().map(field).toArray(String[]::new);
  }
}
