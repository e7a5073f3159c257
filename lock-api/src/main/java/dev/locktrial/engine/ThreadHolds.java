package dev.locktrial.engine;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The reentrant holds of one service's threads. A hold is used by its own thread alone. */
final class ThreadHolds {
  private record Owner(Thread thread, String name) {}

  private final Map<Owner, Hold> holds = new ConcurrentHashMap<>();

  /** Counts one more entry into the calling thread's hold, if it has one. */
  @Nullable Hold reenter(LockName name) {
    Hold hold = holds.get(owner(name));
    if (hold != null) {
      if (!hold.lease.isValid()) {
        throw hold.lease.lost();
      }
      hold.entries++;
    }
    return hold;
  }

  Hold add(LockName name, GrantLease lease) {
    Hold hold = new Hold(owner(name), lease);
    holds.put(hold.owner, hold);
    return hold;
  }

  void exit(LockName name) {
    Hold hold = holds.get(owner(name));
    if (hold == null) {
      throw new IllegalMonitorStateException("This thread does not hold the lock " + name);
    }
    hold.close();
  }

  private static Owner owner(LockName name) {
    return new Owner(Thread.currentThread(), name.text());
  }

  /** Closing it ends one entry, and the last one closes the lease. */
  final class Hold implements AutoCloseable {
    final GrantLease lease;
    private final Owner owner;
    private long entries = 1;

    private Hold(Owner owner, GrantLease lease) {
      this.owner = owner;
      this.lease = lease;
    }

    @Override
    public void close() {
      if (--entries == 0) {
        holds.remove(owner);
        lease.close();
      } else if (!lease.isValid()) {
        throw lease.lost();
      }
    }
  }
}
