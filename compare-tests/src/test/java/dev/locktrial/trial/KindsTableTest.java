package dev.locktrial.trial;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Kind;
import dev.locktrial.LockService;
import dev.locktrial.spi.Backend;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Keeps the docs' table, and the engine's advice, true to what the backends declare. */
@Tag("servers")
class KindsTableTest {
  private static final Map<String, String> SCHEMES = new LinkedHashMap<>();

  static {
    SCHEMES.put("redis", "redis");
    SCHEMES.put("redisson", "redisson:redis");
    SCHEMES.put("redlock", "redlock");
    SCHEMES.put("zookeeper", "zookeeper");
    SCHEMES.put("postgres", "jdbc:postgresql");
    SCHEMES.put("postgres-advisory", "advisory:jdbc:postgresql");
    SCHEMES.put("memory", "memory");
  }

  @Test
  void theDocsHaveTheTableThatTheBackendsDeclare() throws IOException {
    StringBuilder table = new StringBuilder("| Kind |");
    SCHEMES.keySet().forEach(backend -> table.append(" `" + backend + "` |"));
    table.append("\n|" + "---|".repeat(SCHEMES.size() + 1));
    for (Kind kind : Kind.values()) {
      table.append("\n| " + kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " |");
      SCHEMES
          .keySet()
          .forEach(backend -> table.append(offers(backend, kind) ? " yes |" : " refused |"));
    }

    assertThat(Files.readString(Path.of("../docs/kinds.md"))).contains(table);
  }

  @Test
  void aRefusalNamesJustTheBackendsThatHaveTheKind() {
    try (Cluster postgres = Clusters.postgres();
        LockService locks = LockService.connect("advisory:" + postgres.url())) {
      Map<Kind, Runnable> refused =
          Map.of(
              Kind.READ_WRITE_LOCK, () -> locks.readWriteLock("a"),
              Kind.FAIR_MUTEX, () -> locks.fairMutex("a"),
              Kind.SEMAPHORE, () -> locks.semaphore("a", 2),
              Kind.LATCH, () -> locks.latch("a", 2));

      refused.forEach((kind, create) ->
          assertThatThrownBy(create::run)
              .hasMessageEndingWith(
                  ": "
                      + SCHEMES.keySet().stream()
                          .filter(backend -> offers(backend, kind))
                          .sorted()
                          .collect(joining(", "))));
    }
  }

  private static boolean offers(String backend, Kind kind) {
    return ServiceLoader.load(Backend.class).stream()
        .map(ServiceLoader.Provider::get)
        .anyMatch(
            each -> each.schemes().contains(SCHEMES.get(backend)) && each.kinds().contains(kind));
  }
}
