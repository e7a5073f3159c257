package dev.locktrial.zookeeper.client;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import org.apache.zookeeper.server.auth.DigestLoginModule;
import org.jspecify.annotations.Nullable;

/**
 * Gives each service a JAAS section of its own. ZooKeeper's client takes SASL credentials only from
 * the JVM's one JAAS configuration, so this wraps it, and passes on every other name. Thread-safe.
 */
final class JaasSections extends Configuration {
  private static final Map<String, AppConfigurationEntry> SECTIONS = new ConcurrentHashMap<>();

  private final Configuration others;

  private JaasSections(Configuration others) {
    this.others = others;
  }

  static synchronized void add(String section, String user, String password) {
    Configuration current = Configuration.getConfiguration();
    if (!(current instanceof JaasSections)) {
      Configuration.setConfiguration(new JaasSections(current));
    }
    SECTIONS.put(
        section,
        new AppConfigurationEntry(
            DigestLoginModule.class.getName(),
            AppConfigurationEntry.LoginModuleControlFlag.REQUIRED,
            Map.of("username", user, "password", password)));
  }

  static synchronized void remove(String section) {
    if (SECTIONS.remove(section) != null
        && SECTIONS.isEmpty()
        && Configuration.getConfiguration() instanceof JaasSections wrapper) {
      Configuration.setConfiguration(wrapper.others);
    }
  }

  @Override
  public AppConfigurationEntry @Nullable [] getAppConfigurationEntry(String name) {
    AppConfigurationEntry entry = SECTIONS.get(name);
    return entry == null
        ? others.getAppConfigurationEntry(name)
        : new AppConfigurationEntry[] {entry};
  }

  @Override
  public void refresh() {
    others.refresh();
  }
}
