package dev.locktrial.spi;

import dev.locktrial.Kind;
import java.util.List;
import java.util.Set;

/** A kind of lock store, found with {@link java.util.ServiceLoader}. */
public interface Backend {
  /** The URL schemes that it serves, in lower case: {@code redis}, {@code jdbc:postgresql}. */
  List<String> schemes();

  /** The options that it takes, besides the engine's own. Any other is refused for it. */
  Set<String> options();

  /** The kinds that its store can do safely. These two need only {@link Mode#EXCLUSIVE}. */
  default Set<Kind> kinds() {
    return Set.of(Kind.MUTEX, Kind.MULTI_LOCK);
  }

  /**
   * Connects and checks the store, within seconds.
   *
   * @throws IllegalArgumentException if the URL or an option is not valid
   * @throws dev.locktrial.LockUnavailableException if the store is unreachable or unfit
   */
  Store open(StoreContext context);
}
