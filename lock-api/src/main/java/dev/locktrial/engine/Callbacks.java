package dev.locktrial.engine;

import dev.locktrial.spi.Scheduler;
import dev.locktrial.support.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs users' code away from the threads that renew and do I/O. Loss listeners have a pool of their
 * own, so that work chained to a future cannot delay them.
 */
final class Callbacks {
  private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);

  private final CallbackPool losses;
  private final CallbackPool completions;

  Callbacks(Threads threads, Scheduler scheduler) {
    losses = new CallbackPool(threads.pool("on-lost", CallbackPool.USUAL_SIZE), scheduler);
    completions = new CallbackPool(threads.pool("async", CallbackPool.USUAL_SIZE), scheduler);
  }

  void reportLoss(Runnable listener) {
    losses.run(() -> {
      try {
        listener.run();
      } catch (RuntimeException | Error e) {
        LOG.error("An onLost listener failed", e);
      }
    });
  }

  void complete(Runnable completion) {
    completions.run(completion);
  }

  void close() {
    losses.close();
    completions.close();
  }
}
