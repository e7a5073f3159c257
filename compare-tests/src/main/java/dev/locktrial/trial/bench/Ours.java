package dev.locktrial.trial.bench;

import dev.locktrial.DistributedLock;
import dev.locktrial.LockService;
import java.time.Duration;
import java.util.function.Function;
import java.util.stream.Stream;

/** Locktrial's backends as contenders, with default settings but for where they keep their data. */
final class Ours {
  private static final Duration WAIT = Duration.ofMinutes(1);

  private Ours() {}

  /** The backend through {@code acquire}, and then through each other way to take a lock. */
  static Stream<Contender> everyInterface(String name, Function<Venue, LockService.Builder> url) {
    return Stream.of(
        contender(name, url, lock -> lock.acquire(WAIT)),
        contender(name + "/asLock", url, lock -> Client.hold(lock.asLock())),
        contender(name + "/async", url, lock -> lock.acquireAsync(WAIT).join()));
  }

  static LockService.Builder at(String url, Venue venue) {
    LockService.Builder builder = LockService.builder(url);
    venue.url().options().forEach(builder::option);
    return builder;
  }

  private static Contender contender(
      String name,
      Function<Venue, LockService.Builder> url,
      Function<DistributedLock, AutoCloseable> take) {
    return new Contender(
        name,
        Role.OURS,
        workload -> true,
        venue -> {
          LockService service = url.apply(venue).build();
          return new Client(lock -> take.apply(service.mutex(lock)), service);
        });
  }
}
