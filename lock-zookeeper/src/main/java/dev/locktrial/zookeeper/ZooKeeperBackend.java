package dev.locktrial.zookeeper;

import dev.locktrial.Kind;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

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
    Connection connection = new Connection(settings, context);
    try {
      FirstContact.await(connection, settings, context);
      return new ZooKeeperStore(connection, context.scheduler());
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }
}
