package dev.locktrial.testkit.contract;

import dev.locktrial.DistributedLock;
import dev.locktrial.Kind;
import dev.locktrial.LockService;
import dev.locktrial.spi.Keys;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;

/** Lets a lock of another kind, set up to admit one holder, go through the tests of the mutex. */
final class KindAsMutex {
  private KindAsMutex() {}

  /** The same service, except that {@code mutex(name)} gives a lock of this kind. */
  static LockService wrap(LockService service, Kind kind) {
    return (LockService)
        Proxy.newProxyInstance(
            LockService.class.getClassLoader(),
            new Class<?>[] {LockService.class},
            (_, method, arguments) -> {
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
}
