package dev.locktrial.engine;

import dev.locktrial.engine.runtime.ServiceThreads;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.support.Threads;
import dev.locktrial.url.LockUrl;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/** Makes engines with the default term of 10 s, on a test's clock. */
final class Engines {
  private Engines() {}

  /** Callbacks run on virtual threads. */
  static Engine on(Backend backend, Scheduler clock) {
    return on(backend, clock, Thread::startVirtualThread);
  }

  static Engine on(Backend backend, Scheduler clock, Executor callbacks) {
    return new Engine(
        backend,
        new LockUrl(backend.schemes().getFirst() + ":", Map.of()),
        new ServiceThreads(new Threads(), clock, callbacks, callbacks, () -> {}),
        List.of());
  }
}
