package dev.locktrial.memory;

import dev.locktrial.Kind;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Serves {@code memory:}. Each service has a store of its own. */
public final class MemoryBackend implements Backend {
  @Override
  public List<String> schemes() {
    return List.of("memory");
  }

  @Override
  public Set<String> options() {
    return Set.of();
  }

  @Override
  public Set<Kind> kinds() {
    return EnumSet.allOf(Kind.class);
  }

  @Override
  public Store open(StoreContext context) {
    if (!context.url().toString().equals("memory:")) {
      throw new IllegalArgumentException(
          "memory: takes no host or path, because no two services share its locks");
    }
    return new MemoryStore(context);
  }
}
