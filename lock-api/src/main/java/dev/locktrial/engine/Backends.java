package dev.locktrial.engine;

import dev.locktrial.Kind;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds the backend for a URL among those on the class path, and reads the options that all take.
 */
final class Backends {
  private static final Duration SHORTEST_TERM = Duration.ofMillis(100);
  private static final Duration LONGEST_TERM = Duration.ofHours(24);

  private Backends() {}

  /** Returns the backend of the URL's scheme, having checked that it knows the URL's options. */
  static Backend serving(LockUrl url) {
    Map<String, Backend> byScheme = byScheme();
    Backend backend = byScheme.get(url.scheme());
    if (backend == null) {
      throw new IllegalArgumentException(
          "Unknown lock URL scheme '%s'. Valid schemes: %s. For another store, add its Locktrial module to the class path"
              .formatted(url.scheme(), String.join(", ", byScheme.keySet())));
    }
    Set<String> options = new HashSet<>(backend.options());
    options.addAll(StoreContext.ENGINE_OPTIONS);
    url.requireOptionsAmong(options);
    return backend;
  }

  static List<String> namesOfThoseWith(Kind kind) {
    return byScheme().values().stream()
        .filter(backend -> backend.kinds().contains(kind))
        .map(Backend::name)
        .distinct()
        .sorted()
        .toList();
  }

  static Duration termOf(LockUrl url) {
    Duration term = url.duration("lease").orElse(StoreContext.DEFAULT_TERM);
    if (term.compareTo(SHORTEST_TERM) < 0 || term.compareTo(LONGEST_TERM) > 0) {
      throw new IllegalArgumentException("The option lease must be from 100ms to 24h");
    }
    return term;
  }

  private static Map<String, Backend> byScheme() {
    Map<String, Backend> byScheme = new TreeMap<>();
    // Pool threads often have a context loader that cannot see the application's libraries.
    for (ServiceLoader<Backend> loader :
        List.of(
            ServiceLoader.load(Backend.class),
            ServiceLoader.load(Backend.class, Backend.class.getClassLoader()))) {
      loader.forEach(found -> found.schemes().forEach(name -> byScheme.putIfAbsent(name, found)));
    }
    return byScheme;
  }
}
