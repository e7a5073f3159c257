package dev.locktrial.engine;

import dev.locktrial.engine.runtime.ServiceThreads;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs users' code away from the threads that renew and do I/O. Loss listeners have a pool of their
 * own, so that work chained to a future cannot delay them.
 */
final class Callbacks {
  private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);

  private final Executor losses;
  private final Executor completions;

  Callbacks(ServiceThreads threads) {
    losses = threads.losses();
    completions = threads.completions();
  }

  void reportLoss(Runnable listener) {
    losses.execute(() -> {
      try {
        listener.run();
      } catch (RuntimeException | Error e) {
        LOG.error("An onLost listener failed", e);
      }
    });
  }

  void complete(Runnable completion) {
    completions.execute(completion);
  }
}
