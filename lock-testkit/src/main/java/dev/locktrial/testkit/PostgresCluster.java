package dev.locktrial.testkit;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A PostgreSQL primary, alone or with a standby. It holds no elections, so the kit promotes. */
final class PostgresCluster extends ServerGroup<PostgresServer> {
  private final List<PostgresServer> servers = new ArrayList<>();
  private volatile PostgresServer primary;

  PostgresCluster(Site site, ServerOptions options, int size) throws IOException {
    super(site, options);
    for (int i = 1; i <= size; i++) {
      servers.add(new PostgresServer(site, "postgres-" + i, options, this::bringBack));
    }
    primary = servers.get(0);
    primary.initialize();
    for (PostgresServer standby : standbys()) {
      Directories.copy(primary.data, standby.data, file -> true);
      standby.follow(primary);
    }
    Server.startAll(servers);
    awaitMembers();
  }

  @Override
  List<PostgresServer> servers() {
    return servers;
  }

  @Override
  String url(Function<Node, Address> addresses) {
    return "jdbc:postgresql://" + list(servers, addresses) + "/postgres?user=postgres";
  }

  @Override
  public PostgresServer primary() {
    return primary;
  }

  @Override
  public WatchedLink replication() {
    return servers.size() == 1
        ? Links.NONE
        : new Links(servers.stream().map(server -> server.front).toList());
  }

  @Override
  public synchronized Backup backUp() {
    return new DatabaseBackup(this);
  }

  @Override
  boolean canSpare(PostgresServer primary) {
    return reachableExcept(primary).stream().anyMatch(standby -> standby.follows(primary));
  }

  @Override
  void replace(PostgresServer lost) {
    PostgresServer standby = standbys().get(0);
    standby.promote();
    primary = standby;
  }

  @Override
  void startStopped() {
    primary.start();
    for (PostgresServer standby : standbys()) {
      if (!standby.follows(primary)) {
        standby.kill();
      }
      standby.start();
    }
  }

  @Override
  void awaitMembers() {
    for (PostgresServer standby : standbys()) {
      String written =
          site.awaitValue(
              primary + " to answer",
              () -> Optional.of(primary.text("SELECT pg_current_wal_flush_lsn()")));
      site.await(
          standby + " to catch up",
          () ->
              primary.holds(
                  "SELECT count(*) > 0 FROM pg_stat_replication WHERE state = 'streaming' AND flush_lsn >= '%s'"
                      .formatted(written)));
      if (options.synchronousStandby()) {
        primary.waitForStandby();
      }
    }
  }

  private synchronized void bringBack(PostgresServer server) {
    site.requireOpen();
    boolean isStandby = !server.equals(primary);
    if (isStandby && !server.follows(primary)) {
      rebuild(server);
    }
    Server.startAll(List.of(server));
    if (isStandby && primary.isAwake() && !replication().isBroken()) {
      awaitMembers();
    }
  }

  /** A deposed primary may have commits that its successor never saw, so its data is dropped. */
  private void rebuild(PostgresServer deposed) {
    if (!primary.isAwake()) {
      throw new IllegalStateException(
          deposed + " is rebuilt from " + primary + ", so start or resume that first");
    }
    try {
      BaseBackup.take(primary, deposed.data);
      deposed.follow(primary);
      deposed.isolation.heal();
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("Cannot rebuild " + deposed + " as a standby", e);
    }
  }

  private List<PostgresServer> standbys() {
    return servers.stream().filter(server -> !server.equals(primary)).toList();
  }
}
