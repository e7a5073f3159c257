package dev.locktrial.trial.subject;

import static dev.locktrial.trial.subject.Servers.POSTGRES;
import static dev.locktrial.trial.subject.Servers.REDIS_SENTINEL;
import static dev.locktrial.trial.subject.Servers.REDLOCK;
import static dev.locktrial.trial.subject.Servers.ZOOKEEPER;

import dev.locktrial.inventory.recipe.Recipes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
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
          usual(Recipes.NONE),
          usual("redis", () -> LibraryLock.sittingOut(REDIS_SENTINEL)),
          usual("redisson", () -> LibraryLock.on(REDIS_SENTINEL, "redisson:")),
          usual("redlock", () -> LibraryLock.sittingOut(REDLOCK)),
          usual("zookeeper", () -> LibraryLock.sittingOut(ZOOKEEPER)),
          usual("postgres", () -> LibraryLock.sittingOut(POSTGRES)),
          usual("postgres-advisory", () -> LibraryLock.on(POSTGRES, "advisory:")),
          usual(Recipes.STOCK_REDISSON),
          further(Recipes.STOCK_REDLOCK),
          usual(Recipes.STOCK_CURATOR),
          further(Recipes.STOCK_SPRING_JDBC),
          further(Recipes.SYNCHRONIZED),
          further(Recipes.SETNX),
          further(Recipes.SETNX_TTL),
          further(Recipes.SETNX_OWNER),
          further(Recipes.SETNX_WATCHDOG),
          further(Recipes.SETNX_UNIQUE_KEY),
          further(Recipes.REDISSON_FIXED_LEASE));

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

  /**
   * The lock URL of one of the library's own subjects on the given servers; empty for any other.
   */
  public static Optional<String> backendUrl(Subject subject, String servers, Duration term) {
    return newLock(subject.name()) instanceof LibraryLock backend
        ? Optional.of(backend.url(servers, term))
        : Optional.empty();
  }

  private static Row usual(String name, Supplier<TrialLock> lock) {
    return new Row(name, true, lock);
  }

  private static Row usual(Recipes recipe) {
    return usual(recipe.label(), () -> new RecipeLock(recipe));
  }

  private static Row further(Recipes recipe) {
    return new Row(recipe.label(), false, () -> new RecipeLock(recipe));
  }
}
