package dev.locktrial.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The leases that a simulation's callers hold, and the rules that must hold among them. */
final class SimulatedHolds {
  /**
   * A lease's hold on one lock.
   *
   * @param group holders of one group may share the lock, up to {@code room} of them
   */
  record Share(String lock, String group, int room) {}

  static final class Hold {
    final Lease lease;
    final SimulatedProcess process;
    private final List<Share> shares;
    private final AtomicInteger losses = new AtomicInteger();
    private boolean seenInvalid;

    Hold(Lease lease, SimulatedProcess process, List<Share> shares) {
      this.lease = lease;
      this.process = process;
      this.shares = shares;
      lease.onLost(losses::incrementAndGet);
    }

    boolean isValid() {
      boolean valid = lease.isValid();
      assertThat(valid && seenInvalid).as("%s became valid again", lease).isFalse();
      seenInvalid |= !valid;
      return valid;
    }
  }

  final List<Hold> open = new ArrayList<>();
  private final List<Hold> lost = new ArrayList<>();

  /** For each lock and group, the largest token so far. */
  private final Map<Share, Long> tokens = new HashMap<>();

  /** A downgrade shares its writer's token. Any other new holder's is above those it waited for. */
  void add(Hold hold, boolean downgrade) {
    open.add(hold);
    if (!hold.isValid()) {
      return;
    }
    for (Share share : hold.shares) {
      long token = hold.lease.fencingToken(share.lock);
      tokens.forEach((earlier, highest) -> {
        if (earlier.lock.equals(share.lock)
            && (share.room == 1 || !earlier.group.equals(share.group))) {
          assertThat(token)
              .as("the token of %s", hold.lease)
              .isGreaterThanOrEqualTo(downgrade ? highest : highest + 1);
        }
      });
      tokens.merge(share, token, Math::max);
      List<Share> holders =
          open.stream()
              .filter(other ->
                  other.shares.stream().anyMatch(theirs -> theirs.lock.equals(share.lock))
                      && other.isValid())
              .flatMap(
                  other -> other.shares.stream().filter(theirs -> theirs.lock.equals(share.lock)))
              .toList();
      assertThat(holders)
          .as("the valid holders beside %s", hold.lease)
          .containsOnly(share)
          .hasSizeLessThanOrEqualTo(share.room);
    }
  }

  /** Returns whether the lease was still valid. */
  boolean remove(Hold hold) {
    open.remove(hold);
    boolean valid = hold.isValid();
    if (!valid) {
      lost.add(hold);
    }
    return valid;
  }

  void assertEachLossWasReportedOnce() {
    lost.forEach(hold -> assertThat(hold.losses).as("the losses of %s", hold.lease).hasValue(1));
  }
}
