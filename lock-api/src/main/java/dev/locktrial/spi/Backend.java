package dev.locktrial.spi;

import java.util.List;
import java.util.Set;

/** A kind of lock store, found with {@link java.util.ServiceLoader}. */
public interface Backend {
  /** The URL schemes that it serves, in lower case: {@code redis}, {@code jdbc:postgresql}. */
  List<String> schemes();

  /** The options that it takes, besides {@code lease}. Any other is refused for it. */
  Set<String> options();

  /**
   * Connects and checks the store, within seconds.
   *
   * @throws IllegalArgumentException if the URL or an option is not valid
   * @throws dev.locktrial.LockUnavailableException if the store is unreachable or unfit
   */
  Store open(StoreContext context);
}
