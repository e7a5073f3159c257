package dev.locktrial.zookeeper;

import dev.locktrial.Kind;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Finding;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.zookeeper.client.Settings;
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
        Connector.open(
            settings,
            context,
            session -> session.root.open().thenCompose(_ -> session.registration.ensure()));
    try {
      Session session = connection.session();
      // Only a sitOut that the user set can be too short. The default grows to the longest lease in
      // use.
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
    try (Connection connection =
        Connector.open(new Settings(context), context, session -> session.root.checkFormat())) {
      return StoredQueues.of(connection.session(), name);
    }
  }

  @Override
  public List<Finding> diagnose(StoreContext context) {
    Settings settings = new Settings(context);
    try (Connection connection =
        Connector.open(settings, context, session -> session.root.checkFormat())) {
      return ZooKeeperDiagnosis.of(connection, settings, context);
    }
  }
}
