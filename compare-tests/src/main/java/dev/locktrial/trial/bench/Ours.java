package dev.locktrial.trial.bench;

import static java.util.stream.Collectors.toSet;

import dev.locktrial.DistributedLock;
import dev.locktrial.LockService;
import dev.locktrial.spi.Backend;
import dev.locktrial.trial.subject.TrialKind;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Locktrial's backends as contenders, with default settings but for where they keep their data. */
final class Ours {
  private static final Duration WAIT = Duration.ofMinutes(1);

  private Ours() {}

  /** The backend through {@code acquire}, and then through each other way to take a lock. */
  static Stream<Contender> everyInterface(
      String name, Backend backend, Function<Venue, LockService.Builder> url) {
    Set<TrialKind> kinds =
        Stream.of(TrialKind.values())
            .filter(kind -> backend.kinds().contains(kind.kind()))
            .collect(toSet());
    return Stream.of(
        contender(name, kinds, url, lock -> lock.acquire(WAIT)),
        contender(name + "/asLock", kinds, url, lock -> Client.hold(lock.asLock())),
        contender(name + "/async", kinds, url, lock -> lock.acquireAsync(WAIT).join()));
  }

  static LockService.Builder at(String url, Venue venue) {
    LockService.Builder builder = LockService.builder(url);
    venue.url().options().forEach(builder::option);
    return builder;
  }

  private static Contender contender(
      String name,
      Set<TrialKind> kinds,
      Function<Venue, LockService.Builder> url,
      Function<DistributedLock, AutoCloseable> take) {
    return new Contender(
        name,
        Role.OURS,
        kinds,
        workload -> true,
        venue -> {
          LockService service = url.apply(venue).build();
          TrialKind kind = venue.lockKind();
          if (kind == TrialKind.LATCH) {
            return Client.ofLatches(latch -> pass(service, latch), service);
          }
          return new Client(
              lock -> take.apply(kind.lockOf(service, lock, false)),
              lock -> take.apply(kind.lockOf(service, lock, true)),
              service);
        });
  }

  /** The waiter has a handle of its own, which must ask the store as another process would. */
  private static void pass(LockService service, String name) {
    service.latch(name, 1).countDown();
    if (!service.latch(name, 1).await(WAIT)) {
      throw new IllegalStateException("the latch never opened");
    }
  }
}
