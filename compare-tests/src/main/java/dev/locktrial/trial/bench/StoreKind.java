package dev.locktrial.trial.bench;

import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.List;
import java.util.Set;

/** A kind of store: who competes on it, and how to leave it as it was found. */
interface StoreKind {
  String name();

  Set<String> schemes();

  /** Starts servers, for a run that was given no URL, and returns theirs. */
  String start(Closer closer);

  List<Contender> contenders();

  /** The addresses that carry all traffic, so that proxies can stand in; none if there are none. */
  List<Address> proxiable(LockUrl url);

  /** Refuses options that the peers could not be given too. */
  default void check(LockUrl url) {}

  default void prepare(Venue venue) {}

  /** Removes everything that carries the run's prefix. */
  default void cleanUp(Venue venue) throws Exception {}
}
