package dev.locktrial.testkit.postgres;

import dev.locktrial.testkit.Backup;
import dev.locktrial.testkit.process.Directories;
import dev.locktrial.testkit.proxy.LinkGroup;
import dev.locktrial.testkit.proxy.SwitchableLink;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.server.Server;
import dev.locktrial.testkit.server.ServerGroup;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A PostgreSQL primary, alone or with a standby. It holds no elections, so the kit promotes. */
public final class PostgresCluster extends ServerGroup<PostgresServer> {
  private volatile PostgresServer primary;

  public PostgresCluster(ClusterContext context, int size) throws IOException {
    super(context);
    for (int i = 1; i <= size; i++) {
      servers.add(new PostgresServer(context, "postgres-" + i, this::restart));
    }
    primary = servers.getFirst();
    primary.initialize();
    for (PostgresServer standby : standbys()) {
      Directories.copy(primary.data, standby.data, file -> true);
      standby.follow(primary);
    }
    Server.startAll(servers);
    awaitMembers();
  }

  @Override
  protected String url(String addresses) {
    return "jdbc:postgresql://" + addresses + "/postgres?user=postgres";
  }

  @Override
  public PostgresServer primary() {
    return primary;
  }

  @Override
  public SwitchableLink replication() {
    return servers.size() == 1
        ? super.replication()
        : new LinkGroup(servers.stream().map(server -> server.peerProxy).toList());
  }

  @Override
  public synchronized Backup backUp() {
    return new DatabaseBackup(this);
  }

  @Override
  protected boolean canLose(PostgresServer primary) {
    return reachableExcept(primary).stream().anyMatch(standby -> standby.follows(primary));
  }

  @Override
  protected void replace(PostgresServer lost) {
    PostgresServer standby = standbys().getFirst();
    standby.promote();
    primary = standby;
  }

  @Override
  protected void startStopped() {
    primary.start();
    for (PostgresServer standby : standbys()) {
      if (!standby.follows(primary)) {
        standby.kill();
      }
      standby.start();
    }
  }

  @Override
  protected void awaitMembers() {
    for (PostgresServer standby : standbys()) {
      String written =
          context.awaitValue(
              primary + " to answer",
              () -> Optional.of(primary.text("SELECT pg_current_wal_flush_lsn()")));
      context.await(
          standby + " to catch up",
          () ->
              primary.isTrue(
                  "SELECT count(*) > 0 FROM pg_stat_replication WHERE state = 'streaming' AND flush_lsn >= '%s'"
                      .formatted(written)));
      if (options.synchronousStandby()) {
        primary.waitForStandby();
      }
    }
  }

  private synchronized void restart(PostgresServer server) {
    context.requireOpen();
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
