package dev.locktrial.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.LockService;
import dev.locktrial.spi.Backend;
import dev.locktrial.url.Address;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;

/** Makes a service's URL and credentials from the application's Redis or DataSource settings. */
final class StoreSettings {
  private static final String REDIS = "spring.data.redis.";
  private static final String DATASOURCE = "spring.datasource.";

  private final Binder settings;

  StoreSettings(Binder settings) {
    this.settings = settings;
  }

  /** The backend's URL schemes tell which settings it needs, and which prefix selects it. */
  LockService.Builder builder(String property, String backend) {
    List<String> schemes = installed(property, backend).schemes();
    for (String scheme : schemes) {
      if (scheme.equals("redis") || scheme.endsWith(":redis")) {
        return redis(scheme.substring(0, scheme.lastIndexOf("redis")));
      }
    }
    List<String> jdbc = schemes.stream().filter(scheme -> scheme.contains("jdbc:")).toList();
    if (jdbc.isEmpty()) {
      throw new IllegalArgumentException(
          "Spring has no settings for the backend " + backend + ". Set a url in its place");
    }
    return dataSource(jdbc);
  }

  /** Ignores case and separators, as Spring does: {@code POSTGRES_ADVISORY} is a valid name. */
  private static Backend installed(String property, String name) {
    Set<String> names = new TreeSet<>();
    for (Backend backend : ServiceLoader.load(Backend.class)) {
      if (backend.name().replace("-", "").equalsIgnoreCase(name.replaceAll("[-_\\s]", ""))) {
        return backend;
      }
      names.add(backend.name());
    }
    // The value is not shown, since it may be a URL with a password.
    throw new IllegalArgumentException(
        property + " is none of the backends on the class path: " + names);
  }

  private LockService.Builder dataSource(List<String> schemes) {
    String url = text(DATASOURCE + "url").orElse("");
    List<String> starts = new ArrayList<>();
    for (String scheme : schemes) {
      int prefixEnd = scheme.indexOf("jdbc:");
      starts.add(scheme.substring(prefixEnd) + "://");
      if (url.startsWith(starts.getLast())) {
        LockService.Builder builder = LockService.builder(scheme.substring(0, prefixEnd) + url);
        copy(DATASOURCE + "username", "user", builder);
        copy(DATASOURCE + "password", "password", builder);
        return builder;
      }
    }
    throw missing(DATASOURCE + "url, starting with " + String.join(" or ", starts));
  }

  /** Tries the kinds of Redis settings in the same order as Spring Boot. */
  private LockService.Builder redis(String prefix) {
    Optional<String> url = text(REDIS + "url");
    Optional<String> master = text(REDIS + "sentinel.master");
    String cluster = nodes(REDIS + "cluster.nodes");
    String database = text(REDIS + "database").orElse("0");
    LockService.Builder builder;
    if (master.isPresent()) {
      String name = URLEncoder.encode(master.get(), UTF_8).replace("+", "%20");
      String sentinels = nodes(REDIS + "sentinel.nodes");
      builder =
          LockService.builder(
              prefix + "redis-sentinel://%s/%s/%s".formatted(sentinels, name, database));
      copy(REDIS + "sentinel.username", "sentinelUser", builder);
      copy(REDIS + "sentinel.password", "sentinelPassword", builder);
    } else if (!cluster.isEmpty()) {
      builder = LockService.builder(prefix + "redis-cluster://" + cluster);
    } else if (url.isPresent()) {
      builder = LockService.builder(prefix + url.get());
    } else {
      // Spring's default of localhost would give each instance a lock store of its own.
      String host =
          text(REDIS + "host").orElseThrow(() -> missing(REDIS + "host, url, sentinel or cluster"));
      Address server = new Address(host, settings.bind(REDIS + "port", Integer.class).orElse(6379));
      builder = LockService.builder(prefix + "redis://" + server + "/" + database);
    }
    if (url.isEmpty()) {
      copy(REDIS + "username", "user", builder);
      copy(REDIS + "password", "password", builder);
    }
    if (settings
        .bind(REDIS + "ssl.enabled", Boolean.class)
        .orElse(text(REDIS + "ssl.bundle").isPresent())) {
      builder.option("tls", "true");
    }
    return builder;
  }

  private void copy(String property, String option, LockService.Builder builder) {
    text(property).ifPresent(value -> builder.option(option, value));
  }

  private Optional<String> text(String property) {
    return Optional.ofNullable(settings.bind(property, String.class).orElse(null))
        .filter(value -> !value.isEmpty());
  }

  private String nodes(String property) {
    return String.join(
        ",", settings.bind(property, Bindable.listOf(String.class)).orElse(List.of()));
  }

  private static IllegalArgumentException missing(String properties) {
    return new IllegalArgumentException(
        "locktrial.backend takes its address from " + properties + ", and that is not set");
  }
}
