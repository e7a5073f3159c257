package dev.locktrial.testkit.contract;

import dev.locktrial.DistributedLock;
import dev.locktrial.Kind;
import dev.locktrial.LockService;
import dev.locktrial.spi.Keys;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.junit.jupiter.api.Assumptions;

/** Lets a lock of another kind, set up to admit one holder, go through the tests of the mutex. */
final class StandIn {
  private StandIn() {}

  /** Skips the calling test if the backend does not declare the kind. */
  static LockService forMutex(LockService service, Kind kind) {
    requireKind(service, kind);
    return (LockService)
        Proxy.newProxyInstance(
            LockService.class.getClassLoader(),
            new Class<?>[] {LockService.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("mutex")) {
                return lock(service, kind, (String) arguments[0]);
              }
              try {
                return method.invoke(service, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  static DistributedLock lock(LockService service, Kind kind, String name) {
    return switch (kind) {
      case MUTEX -> service.mutex(name);
      case FAIR_MUTEX -> service.fairMutex(name);
      case MULTI_LOCK -> service.multiLock(name, "twin-" + Keys.of(name));
      case READ_WRITE_LOCK -> service.readWriteLock(name).write();
      case SEMAPHORE -> service.semaphore(name, 1);
      case EXPIRING_SEMAPHORE -> service.expiringSemaphore(name, 1, Duration.ofHours(1));
      case LATCH -> throw new IllegalArgumentException("A latch is no lock");
    };
  }

  static LockService requireKind(LockService service, Kind kind) {
    if (!service.kinds().contains(kind)) {
      service.close();
      Assumptions.abort("The backend does not declare " + kind);
    }
    return service;
  }
}
