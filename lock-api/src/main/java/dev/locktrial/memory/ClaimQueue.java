package dev.locktrial.memory;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One lock's claims in order of arrival, and the admission rule in Java. The Lua and the SQL are
 * tested against it. Not thread-safe.
 */
final class ClaimQueue {
  private record Entry(Claim claim, boolean holds, long expiresAt) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Set<String> arrivals = new HashSet<>();

  /** The mode under which a latch has been counted down. */
  private @Nullable Mode latch;

  void dropExpired(long now) {
    entries.removeIf(entry -> now - entry.expiresAt >= 0);
  }

  Reply admit(Claim claim, boolean stays, long now, long expiresAt, LongSupplier sequence) {
    Mode agreed = claim.mode().rule() == Mode.Rule.PERMIT ? firstMode() : latch;
    if (agreed != null && !agreed.equals(claim.mode())) {
      return new Reply.Disagreed(agreed.count());
    }
    int sponsor = holderAt(claim.sponsor());
    int place = indexOf(claim.id());
    if (place < 0) {
      place = sponsor < 0 ? entries.size() : sponsor + 1;
      entries.add(place, new Entry(claim, false, expiresAt));
    }
    boolean admitted = entries.get(place).holds || sponsor >= 0 || admits(place);
    entries.set(place, new Entry(claim, admitted, expiresAt));
    if (admitted) {
      return new Reply.Granted(sequence.getAsLong());
    }
    long untilExpiry = entries.stream().mapToLong(entry -> entry.expiresAt - now).min().orElse(0);
    if (!stays) {
      entries.remove(place);
    }
    return new Reply.Busy(Duration.ofNanos(untilExpiry));
  }

  boolean renew(Claim claim, long expiresAt) {
    int place = holderAt(claim.id());
    if (place >= 0) {
      entries.set(place, new Entry(claim, true, expiresAt));
    }
    return place >= 0;
  }

  /** Returns whether the claim held. */
  boolean remove(Claim claim) {
    int place = indexOf(claim.id());
    return place >= 0 && entries.remove(place).holds;
  }

  Reply tally(Claim claim, boolean arrives) {
    if (latch != null && !latch.equals(claim.mode())) {
      return new Reply.Disagreed(latch.count());
    }
    if (arrives && !isOpenLatch()) {
      latch = claim.mode();
      arrivals.add(claim.id());
    }
    return new Reply.Remaining(claim.mode().count() - arrivals.size());
  }

  /** The ids of the waiters that would be granted if they asked now. */
  List<String> admissibleWaiters() {
    List<String> ids = new ArrayList<>();
    for (int place = 0; place < entries.size(); place++) {
      if (!entries.get(place).holds) {
        if (!admits(place)) {
          break;
        }
        ids.add(entries.get(place).claim.id());
      }
    }
    return ids;
  }

  boolean isOpenLatch() {
    return latch != null && arrivals.size() == latch.count();
  }

  boolean isEmpty() {
    return entries.isEmpty() && latch == null;
  }

  private boolean admits(int place) {
    Mode mode = entries.get(place).claim.mode();
    if (mode.rule() == Mode.Rule.LATCH) {
      return isOpenLatch() && mode.equals(latch);
    }
    return entries.subList(0, place).stream()
            .filter(ahead -> mode.waitsFor(ahead.claim.mode()))
            .count()
        < mode.count();
  }

  private @Nullable Mode firstMode() {
    return entries.isEmpty() ? null : entries.get(0).claim.mode();
  }

  private int holderAt(@Nullable String id) {
    int place = indexOf(id);
    return place >= 0 && entries.get(place).holds ? place : -1;
  }

  private int indexOf(@Nullable String id) {
    for (int place = 0; place < entries.size(); place++) {
      if (entries.get(place).claim.id().equals(id)) {
        return place;
      }
    }
    return -1;
  }
}
