package dev.locktrial.engine;

import dev.locktrial.Lease;
import dev.locktrial.spi.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The reentrant holds of one service's threads. A hold is used by its own thread alone. */
final class ThreadHolds {
  private record HoldKey(Thread thread, String id) {}

  private static final class Hold {
    final GrantLease lease;
    long entries;

    Hold(GrantLease lease) {
      this.lease = lease;
    }
  }

  private final Map<HoldKey, Hold> holds = new ConcurrentHashMap<>();

  /** The targets that the calling thread does not hold. It throws if it has lost any other. */
  List<Target> missing(List<Target> targets) {
    List<Target> missing = new ArrayList<>(targets.size());
    for (Target target : targets) {
      if (validLease(target.id()) == null) {
        missing.add(target);
      }
    }
    return missing;
  }

  /** Makes a read under the calling thread's own write lock a downgrade, and refuses an upgrade. */
  Target adapt(Target target) {
    if (target.mode().equals(Mode.READ)) {
      GrantLease write = validLease(target.name().key());
      if (write != null) {
        // Another local writer could otherwise be handed the grant while this thread still reads.
        write.keepGrantToItself();
        return target.sponsoredBy(write);
      }
    } else if (target.mode().equals(Mode.WRITE)
        && holds.containsKey(keyOf(Target.read(target.name()).id()))) {
      throw new IllegalStateException(
          "This thread holds the read lock of %s, and would wait for itself. Release that first"
              .formatted(target.name()));
    }
    return target;
  }

  /**
   * Counts one more entry into each of the calling thread's holds on the targets.
   *
   * @param taken the leases on those that were {@link #missing}, which this ties to the thread
   */
  Entry enter(List<Target> targets, Outcome.@Nullable Admitted taken) {
    try {
      if (taken != null) {
        taken.parts().forEach(part -> holds.put(keyOf(part.target.id()), new Hold(part)));
      }
      Entry entry = latestEntry(targets);
      entry.count(1);
      return entry;
    } catch (Throwable e) {
      if (taken != null) {
        taken.abandon();
      }
      throw e;
    }
  }

  boolean isTiedTo(Thread thread, GrantLease lease) {
    return holds.containsKey(new HoldKey(thread, lease.target.id()));
  }

  Entry latestEntry(List<Target> targets) {
    List<Hold> entered = new ArrayList<>(targets.size());
    for (Target target : targets) {
      Hold hold = holds.get(keyOf(target.id()));
      if (hold == null) {
        throw new IllegalMonitorStateException(
            "This thread does not hold the lock " + target.name());
      }
      entered.add(hold);
    }
    return new Entry(entered);
  }

  private @Nullable GrantLease validLease(String id) {
    Hold hold = holds.get(keyOf(id));
    // An Error can leave a hold behind that has no entries. The next one replaces it.
    if (hold == null || hold.entries == 0) {
      return null;
    }
    if (!hold.lease.isValid()) {
      throw hold.lease.lost();
    }
    return hold.lease;
  }

  private static HoldKey keyOf(String id) {
    return new HoldKey(Thread.currentThread(), id);
  }

  /** Closing it ends one entry into each hold, and the last one closes that hold's lease. */
  final class Entry implements AutoCloseable {
    private final List<Hold> entered;

    private Entry(List<Hold> entered) {
      this.entered = entered;
    }

    Lease lease() {
      return MultiLease.of(entered.stream().map(hold -> hold.lease).toList());
    }

    @Override
    public void close() {
      count(-1);
      try {
        closeEnded();
      } catch (Error e) {
        for (int i = 0; i < entered.size(); i++) {
          if (entered.get(i).entries == 0) {
            entered.get(i).lease.abandon();
          }
        }
        throw e;
      }
      for (Hold hold : entered) {
        if (hold.entries > 0 && !hold.lease.isValid()) {
          throw hold.lease.lost();
        }
      }
    }

    /** It needs no memory, so it cannot stop halfway. */
    private void count(int change) {
      for (int i = 0; i < entered.size(); i++) {
        entered.get(i).entries += change;
      }
    }

    private void closeEnded() {
      List<GrantLease> ended = new ArrayList<>(entered.size());
      for (Hold hold : entered) {
        if (hold.entries == 0) {
          holds.remove(keyOf(hold.lease.target.id()));
          ended.add(hold.lease);
        }
      }
      MultiLease.of(ended).close();
    }
  }
}
