package dev.locktrial.engine;

import dev.locktrial.spi.Reply;
import dev.locktrial.spi.StoreEvents;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Passes a store's events to the queue of each live claim. */
final class ClaimDirectory implements StoreEvents {
  private final Map<String, StoreEvents> queues = new ConcurrentHashMap<>();

  void add(String claimId, StoreEvents queue) {
    queues.put(claimId, queue);
  }

  void remove(String claimId) {
    queues.remove(claimId);
  }

  @Override
  public void wake(String claimId) {
    queueOf(claimId).ifPresent(queue -> queue.wake(claimId));
  }

  @Override
  public void granted(String claimId, Reply.Granted grant, long askedAt) {
    queueOf(claimId).ifPresent(queue -> queue.granted(claimId, grant, askedAt));
  }

  @Override
  public void wakeAll() {
    queues.values().forEach(StoreEvents::wakeAll);
  }

  @Override
  public void lost(String claimId, String reason) {
    queueOf(claimId).ifPresent(queue -> queue.lost(claimId, reason));
  }

  private Optional<StoreEvents> queueOf(String claimId) {
    return Optional.ofNullable(queues.get(claimId));
  }
}
