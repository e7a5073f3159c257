package dev.locktrial.trial.subject;

import static dev.locktrial.trial.subject.Servers.POSTGRES;
import static dev.locktrial.trial.subject.Servers.REDIS_SENTINEL;
import static dev.locktrial.trial.subject.Servers.REDLOCK;
import static dev.locktrial.trial.subject.Servers.ZOOKEEPER;

import dev.locktrial.inventory.recipe.NoLock;
import dev.locktrial.inventory.recipe.SetNx.Variant;
import dev.locktrial.inventory.recipe.Synchronized;
import java.util.List;
import java.util.function.Supplier;

/** The subjects that have names, in the order of the report. */
public final class Subjects {
  private record Row(String name, boolean usual, Supplier<TrialLock> lock) {
    Subject subject() {
      return new Subject(name, lock.get().servers(), List.of());
    }
  }

  private static final List<Row> ROWS =
      List.of(
          usual("none", () -> RecipeLock.local(new NoLock())),
          usual("redis", () -> LibraryLock.sittingOut(REDIS_SENTINEL)),
          usual("redisson", () -> LibraryLock.on(REDIS_SENTINEL, "redisson:")),
          usual("redlock", () -> LibraryLock.sittingOut(REDLOCK)),
          usual("zookeeper", () -> LibraryLock.on(ZOOKEEPER, "")),
          usual("postgres", () -> LibraryLock.sittingOut(POSTGRES)),
          usual("postgres-advisory", () -> LibraryLock.on(POSTGRES, "advisory:")),
          usual("stock-redisson", StockLock.OfRedisson::new),
          further("stock-redlock", StockLock.OfRedLock::new),
          usual("stock-curator", StockLock.OfCurator::new),
          further("stock-spring-jdbc", StockLock.OfSpringJdbc::new),
          further("synchronized", () -> RecipeLock.local(new Synchronized())),
          further("setnx", () -> RecipeLock.setNx(Variant.PLAIN)),
          further("setnx-ttl", () -> RecipeLock.setNx(Variant.TTL)),
          further("setnx-owner", () -> RecipeLock.setNx(Variant.OWNER)),
          further("setnx-watchdog", () -> RecipeLock.setNx(Variant.WATCHDOG)),
          further("setnx-unique-key", () -> RecipeLock.setNx(Variant.UNIQUE_KEY)),
          further("redisson-fixed-lease", RecipeLock::redissonFixedLease));

  private Subjects() {}

  public static List<Subject> all() {
    return ROWS.stream().map(Row::subject).toList();
  }

  /** Those of a run that names none. */
  public static List<Subject> usual() {
    return ROWS.stream().filter(Row::usual).map(Row::subject).toList();
  }

  /** The library's own. */
  public static List<Subject> backends() {
    return ROWS.stream()
        .filter(row -> row.lock().get() instanceof LibraryLock)
        .map(Row::subject)
        .toList();
  }

  /** Makes the lock of a named subject, or of a class on this JVM's class path. */
  public static TrialLock newLock(String name) {
    return ROWS.stream()
        .filter(row -> row.name().equals(name))
        .findFirst()
        .map(row -> row.lock().get())
        .orElseGet(() -> OwnLocks.instantiate(name, Subjects.class.getClassLoader()));
  }

  private static Row usual(String name, Supplier<TrialLock> lock) {
    return new Row(name, true, lock);
  }

  private static Row further(String name, Supplier<TrialLock> lock) {
    return new Row(name, false, lock);
  }
}
