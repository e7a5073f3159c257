package dev.locktrial.memory;

import dev.locktrial.Guarantees;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A {@link ClaimQueue} for each lock that is in use. */
final class MemoryStore implements Store {
  private final StoreContext context;
  private final Map<String, ClaimQueue> queues = new HashMap<>();

  /** Starts from the clock, so that data fenced by an earlier service accepts this one's tokens. */
  private long sequence = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());

  MemoryStore(StoreContext context) {
    this.context = context;
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    Claim claim = request.claim();
    Reply reply;
    List<String> due;
    synchronized (this) {
      long now = context.scheduler().now();
      long expiry = now + context.term().toNanos();
      ClaimQueue queue = queues.computeIfAbsent(claim.key(), key -> new ClaimQueue());
      queue.dropExpired(now);
      boolean wasOpen = queue.isOpenLatch();
      reply =
          switch (request.operation()) {
            case QUEUE -> queue.admit(claim, true, now, expiry, () -> ++sequence);
            case TRY -> queue.admit(claim, false, now, expiry, () -> ++sequence);
            case RENEW -> Reply.Found.of(queue.renew(claim, expiry));
            case RELEASE -> Reply.Found.of(queue.remove(claim));
            case ARRIVE -> queue.tally(claim, true);
            case COUNT -> queue.tally(claim, false);
          };
      if (queue.isOpenLatch() && !wasOpen) {
        context.scheduler().at(now + context.keepLatches().toNanos(), () -> forget(claim.key()));
      }
      due = queue.admissibleWaiters();
      if (queue.isEmpty()) {
        queues.remove(claim.key());
      }
    }
    due.forEach(context.events()::wake);
    return CompletableFuture.completedFuture(reply);
  }

  private synchronized void forget(String latch) {
    queues.remove(latch);
  }

  @Override
  public Duration term() {
    return context.term();
  }

  @Override
  public Guarantees guarantees() {
    return Guarantees.except("memory", Set.of());
  }

  @Override
  public synchronized void close() {
    queues.clear();
  }
}
