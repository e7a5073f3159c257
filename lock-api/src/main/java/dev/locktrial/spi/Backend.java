package dev.locktrial.spi;

import dev.locktrial.Kind;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Finding;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A kind of lock store, found with {@link java.util.ServiceLoader}. */
public interface Backend {
  /** The URL schemes that it serves, in lower case: {@code redis}, {@code jdbc:postgresql}. */
  List<String> schemes();

  /**
   * The name that chooses it where there is no lock URL, as in Spring's {@code locktrial.backend}.
   */
  default String name() {
    return schemes().getFirst();
  }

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

  /** Reads the claims on every lock, or on those of one name, in line. It must write nothing. */
  default List<Claimant> claimants(StoreContext context, Optional<String> name) throws Exception {
    throw new UnsupportedOperationException(context.url() + " has no servers to ask for holders");
  }

  /** Reads and judges the servers' settings. It must write nothing. */
  default List<Finding> diagnose(StoreContext context) throws Exception {
    throw new UnsupportedOperationException(context.url() + " has no servers to examine");
  }
}
