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
    return Set.of("user", "password", "auth", "tls", "caFile", "maxSessionBytes");
  }

  @Override
  public Set<Kind> kinds() {
    return EnumSet.allOf(Kind.class);
  }

  @Override
  public Store open(StoreContext context) {
    Settings settings = new Settings(context.url(), context.serviceId());
    return new ZooKeeperStore(
        FirstContact.open(settings, context, Root::open), context.scheduler());
  }

  @Override
  public List<Claimant> claimants(StoreContext context, Optional<String> name)
      throws ExecutionException, InterruptedException, TimeoutException {
    Connection connection =
        FirstContact.open(new Settings(context.url(), context.serviceId()), context, Root::look);
    try {
      return StoredQueues.of(connection.session(), name);
    } finally {
      connection.close();
    }
  }

  @Override
  public List<Finding> diagnose(StoreContext context) {
    Settings settings = new Settings(context.url(), context.serviceId());
    Connection connection = FirstContact.open(settings, context, Root::look);
    try {
      return ZooKeeperDiagnosis.of(connection, settings, context);
    } finally {
      connection.close();
    }
  }
}
