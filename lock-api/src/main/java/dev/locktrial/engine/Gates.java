package dev.locktrial.engine;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A gate for each name that this service holds or waits for, and none for any other. */
final class Gates {
  static final String CLOSED = "the lock service is closed";

  final StoreLine line;
  final ClaimDirectory directory;
  final Callbacks callbacks;
  private final Map<String, Gate> byName = new ConcurrentHashMap<>();
  private volatile boolean closed;

  Gates(StoreLine line, ClaimDirectory directory, Callbacks callbacks) {
    this.line = line;
    this.directory = directory;
    this.callbacks = callbacks;
  }

  /**
   * Puts a new waiter in line.
   *
   * @param thread the calling thread if it is going to block for the outcome, else null
   */
  Waiter enter(LockName name, Duration wait, @Nullable Thread thread) {
    while (true) {
      Gate gate = byName.computeIfAbsent(name.text(), unused -> new Gate(name, this));
      Waiter waiter = new Waiter(gate, line.now(), wait, thread);
      if (gate.enter(waiter)) {
        return waiter;
      }
    }
  }

  void retire(LockName name, Gate gate) {
    byName.remove(name.text(), gate);
  }

  boolean isClosed() {
    return closed;
  }

  /** Ends every wait and lease, and waits for the releases for as long as the store answers. */
  void close() {
    closed = true;
    List<Gate> open = List.copyOf(byName.values());
    open.forEach(Gate::shutDown);
    for (Gate gate : open) {
      if (!gate.awaitRetirement()) {
        return;
      }
    }
  }
}
