package dev.locktrial.trial.sale;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.locktrial.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Buyers who each send one request after another. A request is repeated under the same idempotency
 * key until the answer is "bought" or "sold out".
 */
final class Buyers implements AutoCloseable {
  private static final long RETRY_MILLIS = 100;

  private final String purchases;
  private final int count;
  private final long patience;
  private final ExecutorService threads;
  private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
  private final AtomicInteger settled = new AtomicInteger();
  private volatile long lastSettled = System.nanoTime();

  /** They all give up once nobody has had a final answer for the given time. */
  Buyers(String shops, String product, int count, Duration patience) {
    this.purchases = shops + "/products/" + product + "/purchases";
    this.count = count;
    this.patience = patience.toNanos();
    this.threads = Executors.newFixedThreadPool(count, new Threads().named("buyer"));
  }

  /** Starts that many requests in all. */
  CompletableFuture<Void> send(int requests) {
    AtomicInteger left = new AtomicInteger(requests);
    Runnable buyer =
        () -> {
          while (left.getAndDecrement() > 0) {
            replies.add(buy());
          }
        };
    return CompletableFuture.allOf(
        Stream.generate(() -> CompletableFuture.runAsync(buyer, threads))
            .limit(count)
            .toArray(CompletableFuture<?>[]::new));
  }

  /** How many have been told that they bought, or that it is sold out. */
  int settled() {
    return settled.get();
  }

  List<Reply> replies() {
    return List.copyOf(replies);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private Reply buy() {
    Map<String, String> key = Map.of("Idempotency-Key", UUID.randomUUID().toString());
    long began = System.nanoTime();
    int attempts = 0;
    while (System.nanoTime() - lastSettled < patience && !Thread.currentThread().isInterrupted()) {
      Http.Answer answer = Http.send("POST", purchases, key, "");
      if (answer.status() / 100 == 2 || answer.status() == 409) {
        lastSettled = System.nanoTime();
        settled.incrementAndGet();
        return new Reply(
            answer.status() == 409 ? Reply.Ending.SOLD_OUT : Reply.Ending.BOUGHT,
            answer.body().path("unit").asLong(0),
            answer.body().path("shop").asString(""),
            attempts,
            began,
            System.nanoTime());
      }
      attempts++;
      LockSupport.parkNanos(MILLISECONDS.toNanos(RETRY_MILLIS));
    }
    return new Reply(Reply.Ending.UNANSWERED, 0, "", attempts, began, System.nanoTime());
  }
}
