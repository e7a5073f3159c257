package dev.locktrial.spring;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/**
 * The settings of a lock service. Those that are set override the URL's options.
 *
 * @param url Lock URL, which chooses the backend.
 * @param backend Name of a backend, such as redis or postgres, to run on the application's own
 *     Redis or DataSource settings, in place of a URL.
 * @param lease How long a lock outlives a holder that has stopped renewing it. 10 seconds by
 *     default.
 * @param sitOut For how long a store that may have forgotten grants gives none. 10 seconds by
 *     default.
 * @param keepLatches For how long an open latch is remembered. An hour by default.
 * @param user User of the lock's store.
 * @param password Password of the lock's store.
 * @param tls Whether to connect to Redis or ZooKeeper with TLS.
 * @param caFile Certificates to trust, in PEM form.
 * @param prefix Start of every Redis key and channel.
 * @param replicas How many replicas each Redis master has.
 * @param allowEviction Whether to accept a Redis that may evict keys.
 * @param schema PostgreSQL schema of the lease table.
 * @param options Any other option of the backend, by its name in a URL.
 * @param services Further services by name, each with these same settings.
 */
@ConfigurationProperties(LocktrialProperties.PREFIX)
public record LocktrialProperties(
    @Nullable String url,
    @Nullable String backend,
    @Nullable Duration lease,
    @Nullable Duration sitOut,
    @Nullable Duration keepLatches,
    @Nullable String user,
    @Nullable String password,
    @Nullable Boolean tls,
    @Nullable String caFile,
    @Nullable String prefix,
    @Nullable Integer replicas,
    @Nullable Boolean allowEviction,
    @Nullable String schema,
    @DefaultValue Map<String, String> options,
    @DefaultValue Map<String, LocktrialProperties> services) {
  static final String PREFIX = "locktrial";

  /** An empty backend counts as not set, so that a profile can turn it off. */
  public LocktrialProperties {
    backend = StringUtils.hasText(backend) ? backend : null;
  }

  /** Every option that is set, by its name in a URL. */
  Map<String, String> allOptions() {
    Map<String, @Nullable Object> typed = new LinkedHashMap<>();
    typed.put("lease", lease);
    typed.put("sitOut", sitOut);
    typed.put("keepLatches", keepLatches);
    typed.put("user", user);
    typed.put("password", password);
    typed.put("tls", tls);
    typed.put("caFile", caFile);
    typed.put("prefix", prefix);
    typed.put("replicas", replicas);
    typed.put("allowEviction", allowEviction);
    typed.put("schema", schema);
    Map<String, String> all = new LinkedHashMap<>(options);
    typed.forEach((name, value) -> {
      if (value != null) {
        all.put(name, value instanceof Duration time ? time.toMillis() + "ms" : value.toString());
      }
    });
    return all;
  }

  /** Shows no value, since the URL and the options may have passwords. */
  @Override
  public String toString() {
    return "LocktrialProperties" + allOptions().keySet();
  }
}
