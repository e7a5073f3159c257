package dev.locktrial.engine;

import dev.locktrial.spi.Reply;
import dev.locktrial.spi.StoreEvents;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Routes a store's events to the gate of each live claim. */
final class ClaimDirectory implements StoreEvents {
  private final Map<String, Gate> gates = new ConcurrentHashMap<>();

  void add(String claimId, Gate gate) {
    gates.put(claimId, gate);
  }

  void remove(String claimId) {
    gates.remove(claimId);
  }

  @Override
  public void wake(String claimId) {
    Gate gate = gates.get(claimId);
    if (gate != null) {
      gate.wake();
    }
  }

  @Override
  public void granted(String claimId, Reply.Granted grant, long askedAt) {
    Gate gate = gates.get(claimId);
    if (gate != null) {
      gate.offer(claimId, new StoreLine.Answer(askedAt, grant, null));
    }
  }

  @Override
  public void wakeAll() {
    gates.values().forEach(Gate::wake);
  }

  @Override
  public void lost(String claimId, String reason) {
    Gate gate = gates.get(claimId);
    if (gate != null) {
      gate.revoke(claimId, reason);
    }
  }
}
