package dev.locktrial.engine;

import dev.locktrial.spi.Backend;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.url.LockUrl;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;

/** Finds the backend for a URL. */
final class Backends {
  private Backends() {}

  /** Returns the backend of the URL's scheme, having checked that it knows the URL's options. */
  static Backend serving(LockUrl url) {
    Map<String, Backend> byScheme = new TreeMap<>();
    // Pool threads often have a context loader that cannot see the application's libraries.
    for (ServiceLoader<Backend> loader :
        List.of(
            ServiceLoader.load(Backend.class),
            ServiceLoader.load(Backend.class, Backend.class.getClassLoader()))) {
      loader.forEach(found -> found.schemes().forEach(name -> byScheme.putIfAbsent(name, found)));
    }
    Backend backend = byScheme.get(url.scheme());
    if (backend == null) {
      throw new IllegalArgumentException(
          ("Unknown lock URL scheme '%s'. Valid schemes: %s. The modules lock-redis,"
                  + " lock-zookeeper and lock-jdbc each add theirs")
              .formatted(url.scheme(), String.join(", ", byScheme.keySet())));
    }
    Set<String> options = new HashSet<>(backend.options());
    options.addAll(StoreContext.ENGINE_OPTIONS);
    url.requireOptionsAmong(options);
    return backend;
  }
}
