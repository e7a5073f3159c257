package dev.locktrial.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.LockService;
import dev.locktrial.url.Address;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;

/** Turns the application's own Redis or DataSource settings into the start of a lock service. */
final class OwnStores {
  private static final String REDIS = "spring.data.redis.";
  private static final String DATASOURCE = "spring.datasource.";

  private final Binder settings;

  OwnStores(Binder settings) {
    this.settings = settings;
  }

  LockService.Builder builder(LocktrialProperties.OwnStore backend) {
    return switch (backend) {
      case REDIS -> redis("");
      case REDISSON -> redis("redisson:");
      case POSTGRES -> postgres("");
      case POSTGRES_ADVISORY -> postgres("advisory:");
    };
  }

  /** In the order in which Spring Boot chooses among them. */
  private LockService.Builder redis(String scheme) {
    Optional<String> url = text(REDIS + "url");
    Optional<String> master = text(REDIS + "sentinel.master");
    String cluster = nodes(REDIS + "cluster.nodes");
    String database = text(REDIS + "database").orElse("0");
    LockService.Builder builder;
    if (master.isPresent()) {
      String name = URLEncoder.encode(master.get(), UTF_8).replace("+", "%20");
      builder =
          LockService.builder(
              scheme
                  + "redis-sentinel://"
                  + nodes(REDIS + "sentinel.nodes")
                  + "/"
                  + name
                  + "/"
                  + database);
      copy(REDIS + "sentinel.username", "sentinelUser", builder);
      copy(REDIS + "sentinel.password", "sentinelPassword", builder);
    } else if (!cluster.isEmpty()) {
      builder = LockService.builder(scheme + "redis-cluster://" + cluster);
    } else if (url.isPresent()) {
      builder = LockService.builder(scheme + url.get());
    } else {
      // Spring's default of localhost would give each instance a lock store of its own.
      String host =
          text(REDIS + "host").orElseThrow(() -> missing(REDIS + "host, url, sentinel or cluster"));
      Address server = new Address(host, settings.bind(REDIS + "port", Integer.class).orElse(6379));
      builder = LockService.builder(scheme + "redis://" + server + "/" + database);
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

  private LockService.Builder postgres(String scheme) {
    String url =
        text(DATASOURCE + "url")
            .filter(text -> text.startsWith("jdbc:postgresql://"))
            .orElseThrow(() -> missing(DATASOURCE + "url, starting with jdbc:postgresql://"));
    LockService.Builder builder = LockService.builder(scheme + url);
    copy(DATASOURCE + "username", "user", builder);
    copy(DATASOURCE + "password", "password", builder);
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
