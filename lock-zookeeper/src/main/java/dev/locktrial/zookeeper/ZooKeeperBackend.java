package dev.locktrial.zookeeper;

import dev.locktrial.Kind;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Finding;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Serves {@code zookeeper://h1:p,h2:p/optional/root}. */
public final class ZooKeeperBackend implements Backend {
  @Override
  public List<String> schemes() {
    return List.of("zookeeper");
  }

  @Override
  public Set<String> options() {
    return Set.of("user", "password", "auth", "tls", "caFile", "maxSessionBytes", "sitOut");
  }

  @Override
  public Set<Kind> kinds() {
    return EnumSet.allOf(Kind.class);
  }

  @Override
  public Store open(StoreContext context) {
    Settings settings = new Settings(context);
    Connection connection =
        FirstContact.open(
            settings,
            context,
            session -> session.root.open().thenCompose(opened -> session.registration.ensure()));
    try {
      Session session = connection.session();
      // The default needs no refusal: it grows to the longest lease that is in use.
      if (settings.setsSitOut) {
        session.sitOut.requireToCoverEveryLease();
      }
      session.sitOut.awaitFirstGrant(session.sitOutTimer.remaining());
      return new ZooKeeperStore(connection, settings, context);
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public List<Claimant> claimants(StoreContext context, Optional<String> name)
      throws ExecutionException, InterruptedException, TimeoutException {
    Connection connection =
        FirstContact.open(new Settings(context), context, session -> session.root.look());
    try {
      return StoredQueues.of(connection.session(), name);
    } finally {
      connection.close();
    }
  }

  @Override
  public List<Finding> diagnose(StoreContext context) {
    Settings settings = new Settings(context);
    Connection connection = FirstContact.open(settings, context, session -> session.root.look());
    try {
      return ZooKeeperDiagnosis.of(connection, settings, context);
    } finally {
      connection.close();
    }
  }
}
