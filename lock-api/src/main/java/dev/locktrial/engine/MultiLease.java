package dev.locktrial.engine;

import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/** The leases of a multi-lock, which are valid only together. */
record MultiLease(List<GrantLease> parts) implements Lease {
  /** The lease that a caller sees. */
  static Lease of(List<GrantLease> parts) {
    return parts.size() == 1 ? parts.getFirst() : new MultiLease(parts);
  }

  @Override
  public long fencingToken() {
    return parts.stream().mapToLong(GrantLease::fencingToken).max().orElseThrow();
  }

  @Override
  public long fencingToken(String name) {
    return parts.stream()
        .filter(part -> part.isOn(name))
        .findFirst()
        .orElse(parts.getFirst())
        .fencingToken(name);
  }

  @Override
  public boolean isValid() {
    return parts.stream().allMatch(GrantLease::isValid);
  }

  @Override
  public void onLost(Runnable listener) {
    Objects.requireNonNull(listener, "listener");
    AtomicBoolean told = new AtomicBoolean();
    for (GrantLease part : parts) {
      part.onLost(() -> {
        if (!told.getAndSet(true)) {
          listener.run();
        }
      });
    }
  }

  /** All releases are sent before any is waited for, so that they share a round trip. */
  @Override
  public void close() {
    List<Runnable> endings;
    try {
      endings = parts.stream().map(part -> part.startClosing(false)).toList();
    } catch (Throwable e) {
      GrantLease.abandon(parts);
      throw e;
    }
    LeaseLostException lost = null;
    for (Runnable ending : endings) {
      try {
        ending.run();
      } catch (LeaseLostException e) {
        lost = lost == null ? e : lost;
      }
    }
    if (lost != null) {
      throw lost;
    }
  }

  @Override
  public String toString() {
    return parts.toString();
  }
}
