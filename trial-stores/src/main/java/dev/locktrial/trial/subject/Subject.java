package dev.locktrial.trial.subject;

import dev.locktrial.LockService;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.Optional;

/**
 * A lock that can be asked for by name, and the servers that it runs on.
 *
 * @param name lower-case letters, digits and hyphens; or the name of a {@link TrialLock} class
 * @param usual whether a run that names no subjects includes it
 */
public record Subject(String name, Group group, boolean usual, Servers servers, Opener opener) {
  /** What sort of lock a subject is. Reports list the groups in this order. */
  public enum Group {
    /** No lock at all, which shows that the trial notices overselling. */
    NO_LOCK,
    /** A backend of Locktrial. */
    BACKEND,
    /** Another library's lock, as its users run it. */
    LIBRARY,
    /** A lock that tutorials teach, with its flaws. */
    TUTORIAL
  }

  /** Connects a lock. The arguments are those of {@link TrialLock#connect}. */
  @FunctionalInterface
  public interface Opener {
    TrialLock open(String url, Duration term) throws Exception;
  }

  private record BackendOpener(String urlPrefix, boolean sitsOut) implements Opener {
    String lockUrl(String url, Duration term) {
      String millis = term.toMillis() + "ms";
      return LockUrl.withOptions(
          urlPrefix + url, "lease=" + millis + (sitsOut ? "&sitOut=" + millis : ""));
    }

    @Override
    public TrialLock open(String url, Duration term) {
      return new ServiceLock(LockService.connect(lockUrl(url, term)));
    }
  }

  /** The backend that the servers' URL chooses. Its sit-out is shortened to the term. */
  public static Subject backend(String name, Servers servers) {
    return new Subject(name, Group.BACKEND, true, servers, new BackendOpener("", true));
  }

  /** The backend that a prefix such as {@code advisory:} chooses. It has no sit-out. */
  public static Subject prefixedBackend(String name, Servers servers, String urlPrefix) {
    return new Subject(name, Group.BACKEND, true, servers, new BackendOpener(urlPrefix, false));
  }

  public static Subject library(String name, Servers servers, Opener opener) {
    return new Subject(name, Group.LIBRARY, false, servers, opener);
  }

  public static Subject tutorial(String name, Servers servers, Opener opener) {
    return new Subject(name, Group.TUTORIAL, false, servers, opener);
  }

  /** The same subject, included in a run that names none. */
  public Subject inUsualRun() {
    return new Subject(name, group, true, servers, opener);
  }

  /** The lock URL that an application would use on those servers. Only a backend has one. */
  public Optional<String> lockUrl(String url, Duration term) {
    return opener instanceof BackendOpener backend
        ? Optional.of(backend.lockUrl(url, term))
        : Optional.empty();
  }
}
