package dev.locktrial.trial.subject;

import dev.locktrial.Guarantees;
import dev.locktrial.LockService;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** The mutex of one of our backends. */
final class LibraryLock extends Connected<LockService> {
  private final String prefix;
  private final boolean sitsOut;

  private LibraryLock(Servers servers, String prefix, boolean sitsOut) {
    super(servers);
    this.prefix = prefix;
    this.sitsOut = sitsOut;
  }

  /** The backend that the prefix chooses on those servers. */
  static TrialLock on(Servers servers, String prefix) {
    return new LibraryLock(servers, prefix, false);
  }

  /** A backend that sits out, with that time shortened along with the term. */
  static TrialLock sittingOut(Servers servers) {
    return new LibraryLock(servers, "", true);
  }

  @Override
  LockService open(String url, Duration term) {
    return LockService.connect(url(url, term));
  }

  String url(String servers, Duration term) {
    String millis = term.toMillis() + "ms";
    return prefix
        + servers
        + (servers.contains("?") ? "&" : "?")
        + "lease="
        + millis
        + (sitsOut ? "&sitOut=" + millis : "");
  }

  @Override
  public void tryWithLock(String name, Duration wait, Consumer<Held> work) {
    Leases.tryWith(client().mutex(name), name, wait, work);
  }

  @Override
  public Optional<LockService> service() {
    return Optional.of(client());
  }

  @Override
  public Optional<Guarantees> guarantees() {
    return Optional.of(client().guarantees());
  }
}
