package dev.locktrial.engine;

import dev.locktrial.spi.Threads;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs users' code away from the threads that renew and do I/O. Loss listeners have a pool of their
 * own, so that work chained to a future cannot delay them.
 */
final class Callbacks {
  private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);

  private final ExecutorService losses;
  private final ExecutorService completions;

  Callbacks(Threads threads) {
    losses = threads.pool("on-lost", 8);
    completions = threads.pool("async", 8);
  }

  void reportLoss(Runnable listener) {
    run(
        losses,
        () -> {
          try {
            listener.run();
          } catch (RuntimeException e) {
            LOG.error("An onLost listener failed", e);
          }
        });
  }

  void complete(Runnable completion) {
    run(completions, completion);
  }

  void close() {
    losses.shutdown();
    completions.shutdown();
  }

  private static void run(ExecutorService pool, Runnable task) {
    try {
      pool.execute(task);
    } catch (RejectedExecutionException closed) {
      task.run();
    }
  }
}
