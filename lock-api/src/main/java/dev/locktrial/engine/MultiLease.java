package dev.locktrial.engine;

import dev.locktrial.LeaseLostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/** The leases of a multi-lock, which are valid only together. */
record MultiLease(List<GrantLease> parts) implements EngineLease {
  @Override
  public long fencingToken() {
    return parts.stream().mapToLong(GrantLease::fencingToken).max().orElseThrow();
  }

  @Override
  public long fencingToken(String name) {
    return parts.stream()
        .filter(part -> part.isOn(name))
        .findFirst()
        .orElse(parts.get(0))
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
      abandon();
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
  public void abandon() {
    for (int i = 0; i < parts.size(); i++) {
      parts.get(i).abandon();
    }
  }

  @Override
  public void discard() {
    parts.forEach(GrantLease::discard);
  }

  @Override
  public String toString() {
    return parts.toString();
  }
}
