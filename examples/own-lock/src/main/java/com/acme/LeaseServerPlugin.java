package com.acme;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.SingleServer;
import dev.locktrial.trial.subject.Deployment;
import dev.locktrial.trial.subject.Servers;
import dev.locktrial.trial.subject.StorePlugin;
import dev.locktrial.trial.subject.Subject;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Adds a store to the trial: it starts a {@link LeaseServer}, and names the lock that uses it. */
public final class LeaseServerPlugin implements StorePlugin {
  private static final Servers SERVERS = new Servers("LEASE_SERVER", "LeaseServer");

  @Override
  public List<Subject> subjects() {
    return List.of(
        Subject.library(
            "acme-lease", SERVERS, (url, term) -> new LeaseServerLock(URI.create(url), term)));
  }

  @Override
  public Map<Servers, Function<Deployment, Cluster>> clusters() {
    return Map.of(SERVERS, _ -> start());
  }

  private static Cluster start() {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    URL jar = LeaseServer.class.getProtectionDomain().getCodeSource().getLocation();
    String classPath = Path.of(URI.create(jar.toString())).toString();
    return SingleServer.start(
        "lease",
        "1.0",
        (address, _) ->
            List.of(
                java,
                "-XX:-UsePerfData",
                "-cp",
                classPath,
                LeaseServer.class.getName(),
                Integer.toString(address.port())));
  }
}
