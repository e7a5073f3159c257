package dev.locktrial.memory;

import dev.locktrial.Guarantees;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The admission rule in Java. A lock is a line of claims in arrival order: what has expired is
 * dropped, and the first claim in line may hold.
 */
final class MemoryStore implements Store {
  private record Entry(boolean holds, long expiresAt) {}

  private final StoreContext context;
  private final Map<String, Map<String, Entry>> locks = new HashMap<>();

  /** Starts from the clock, so that data fenced by an earlier service accepts this one's tokens. */
  private long sequence = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());

  MemoryStore(StoreContext context) {
    this.context = context;
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    Reply reply;
    String next;
    synchronized (this) {
      long now = context.scheduler().now();
      String key = request.claim().key();
      Map<String, Entry> line = locks.computeIfAbsent(key, unused -> new LinkedHashMap<>());
      line.values().removeIf(entry -> now - entry.expiresAt() >= 0);
      reply = apply(request.operation(), request.claim().id(), line, now);
      next = request.operation() == Operation.RELEASE ? firstWaiting(line) : null;
      if (line.isEmpty()) {
        locks.remove(key);
      }
    }
    if (next != null) {
      context.events().wake(next);
    }
    return CompletableFuture.completedFuture(reply);
  }

  private Reply apply(Operation operation, String id, Map<String, Entry> line, long now) {
    long expiresAt = now + context.term().toNanos();
    Entry own = line.get(id);
    boolean holds = own != null && own.holds();
    if (operation == Operation.RENEW || operation == Operation.RELEASE) {
      if (operation == Operation.RELEASE) {
        line.remove(id);
      } else if (holds) {
        line.put(id, new Entry(true, expiresAt));
      }
      return Reply.Found.of(holds);
    }
    line.put(id, new Entry(false, expiresAt));
    Map.Entry<String, Entry> first = line.entrySet().iterator().next();
    if (first.getKey().equals(id)) {
      line.put(id, new Entry(true, expiresAt));
      return new Reply.Granted(++sequence);
    }
    Duration untilExpiry = Duration.ofNanos(first.getValue().expiresAt() - now);
    if (operation == Operation.TRY) {
      line.remove(id);
    }
    return new Reply.Busy(untilExpiry);
  }

  private static @Nullable String firstWaiting(Map<String, Entry> line) {
    return line.entrySet().stream()
        .findFirst()
        .filter(first -> !first.getValue().holds())
        .map(Map.Entry::getKey)
        .orElse(null);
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
    locks.clear();
  }
}
