package dev.locktrial.trial.bench;

import static java.util.stream.Collectors.toSet;

import dev.locktrial.DistributedLock;
import dev.locktrial.LockService;
import dev.locktrial.trial.contender.BenchStore;
import dev.locktrial.trial.contender.Client;
import dev.locktrial.trial.contender.Contender;
import dev.locktrial.trial.contender.Role;
import dev.locktrial.trial.subject.TrialKind;
import java.time.Duration;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns a backend of Locktrial into contenders. */
final class BackendContenders {
  private static final Duration WAIT = Duration.ofMinutes(1);

  private BackendContenders() {}

  /** The backend through {@code acquire}, and then through each other way to take a lock. */
  static Stream<Contender> everyInterface(BenchStore.OwnBackend own) {
    return Stream.of(
        contender(own, "", lock -> lock.acquire(WAIT)),
        contender(own, "/asLock", lock -> Client.hold(lock.asLock())),
        contender(own, "/async", lock -> lock.acquireAsync(WAIT).join()));
  }

  private static Contender contender(
      BenchStore.OwnBackend own, String suffix, Function<DistributedLock, AutoCloseable> take) {
    return new Contender(
        own.name() + suffix,
        Role.OURS,
        Stream.of(TrialKind.values())
            .filter(kind -> own.backend().kinds().contains(kind.kind()))
            .collect(toSet()),
        _ -> true,
        target -> {
          LockService service = own.service().apply(target).build();
          TrialKind kind = target.lockKind();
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
