package dev.locktrial.spi;

import dev.locktrial.Guarantees;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * An open connection to a lock store. It only answers requests: the engine waits, retries, renews
 * and decides validity. Thread-safe.
 */
public interface Store extends AutoCloseable {
  /**
   * Carries out one request. It must not block unless {@link Request#callerWaits} is set.
   *
   * <p>The future must complete, and should do so by the request's deadline. A failure means that
   * the outcome is unknown: the engine then repeats the request or releases the claim, so every
   * operation must be idempotent. For one claim, the engine sends no request while another is
   * unanswered, except that a release may overtake a renewal, and an arrival is sent again if its
   * caller gave up on the answer.
   */
  CompletableFuture<Reply> send(Request request);

  /**
   * For how long after a granted or renewed request was <em>sent</em> nobody else can be granted
   * the lock. It is read at each such reply.
   */
  Duration term();

  Guarantees guarantees();

  /**
   * Called about once a second on the timer thread, so that a store can make up for a timer or an
   * answer that an {@link Error} dropped. It must not block.
   */
  default void repair() {}

  /** Closes connections and ends threads. The engine has released what it could. */
  @Override
  void close();
}
