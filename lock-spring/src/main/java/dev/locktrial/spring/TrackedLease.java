package dev.locktrial.spring;

import dev.locktrial.Lease;
import org.jspecify.annotations.Nullable;

/** A lease that counts among the {@link OpenLeases} until it is closed or lost. Thread-safe. */
final class TrackedLease implements Lease {
  private final Lease lease;
  private final OpenLeases open;
  private volatile @Nullable Thread taker;

  private TrackedLease(Lease lease, OpenLeases open, @Nullable Thread taker) {
    this.lease = lease;
    this.open = open;
    this.taker = taker;
  }

  /** Starts to count the lease. The taker is the thread that waited for it, if one did. */
  static Lease of(Lease lease, OpenLeases open, @Nullable Thread taker) {
    TrackedLease tracked = new TrackedLease(lease, open, taker);
    open.add(tracked);
    lease.onLost(() -> open.remove(tracked));
    return tracked;
  }

  /** Notes that the work goes on in other threads than the one that took the lease. */
  void handOver() {
    taker = null;
  }

  boolean belongsToThisThread() {
    return Thread.currentThread().equals(taker);
  }

  @Override
  public long fencingToken() {
    return lease.fencingToken();
  }

  @Override
  public long fencingToken(String name) {
    return lease.fencingToken(name);
  }

  @Override
  public boolean isValid() {
    return lease.isValid();
  }

  @Override
  public void onLost(Runnable listener) {
    lease.onLost(listener);
  }

  @Override
  public void close() {
    try {
      lease.close();
    } finally {
      open.remove(this);
    }
  }

  @Override
  public String toString() {
    return lease.toString();
  }
}
