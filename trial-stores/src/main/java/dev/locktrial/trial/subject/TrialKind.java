package dev.locktrial.trial.subject;

import dev.locktrial.DistributedLock;
import dev.locktrial.Kind;
import dev.locktrial.LockService;
import java.util.List;
import java.util.Locale;

/** The kinds of lock that {@code compare} and {@code bench} can use, and how they use each. */
public enum TrialKind {
  MUTEX(Kind.MUTEX),
  FAIR(Kind.FAIR_MUTEX),
  READ_WRITE(Kind.READ_WRITE_LOCK),
  SEMAPHORE(Kind.SEMAPHORE),
  LATCH(Kind.LATCH),
  MULTI(Kind.MULTI_LOCK);

  public static final int PERMITS = 2;

  private final Kind kind;

  TrialKind(Kind kind) {
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  /** The name on the command line, such as {@code read-write}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The three names of a multi-lock. */
  public static List<String> namesWith(String name) {
    return List.of(name, name + ".cart", name + ".order");
  }

  /**
   * The lock to take.
   *
   * @param second whether to take it the other way: to read, or with the names in reverse
   */
  public DistributedLock lockOf(LockService service, String name, boolean second) {
    return switch (this) {
      case MUTEX -> service.mutex(name);
      case FAIR -> service.fairMutex(name);
      case READ_WRITE ->
          second ? service.readWriteLock(name).read() : service.readWriteLock(name).write();
      case SEMAPHORE -> service.semaphore(name, PERMITS);
      case MULTI -> {
        List<String> names = second ? namesWith(name).reversed() : namesWith(name);
        yield service.multiLock(names.toArray(String[]::new));
      }
      case LATCH -> throw new IllegalStateException("A latch is not taken");
    };
  }
}
