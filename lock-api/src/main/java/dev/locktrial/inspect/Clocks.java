package dev.locktrial.inspect;

import dev.locktrial.Hazard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** For backends: compares servers' wall clocks with this machine's and each other's. */
public final class Clocks {
  private static final long TOLERANCE_MILLIS = 1000;
  private static final String REMEDY =
      "Run NTP on every server, set to slew the clock and never step it (chrony: no makestep after boot)";

  /** Asks a server for its time, in milliseconds. */
  public interface Reader<E extends Exception> {
    long millis() throws E;
  }

  /** The server's clock is ahead of this machine's by an amount between the two bounds. */
  private record Offset(String server, long least, long most) {}

  private final List<Offset> offsets = new ArrayList<>();

  /** Reads one server's clock, and judges it against this machine's. */
  public <E extends Exception> Finding read(Object server, Reader<E> clock) throws E {
    long before = System.currentTimeMillis();
    long theirs = clock.millis();
    Offset offset =
        new Offset(server.toString(), theirs - System.currentTimeMillis(), theirs - before);
    offsets.add(offset);
    Check check = new Check("clock", server, Hazard.CLOCK_JUMP);
    long certain = Math.max(offset.least, -offset.most);
    if (certain <= TOLERANCE_MILLIS) {
      return check.ok("Its clock is within a second of this machine's");
    }
    return check.warning(
        "Its clock is "
            + certain
            + " ms "
            + (offset.least > 0 ? "ahead of" : "behind")
            + " this machine's. If it is the wrong one, stepping it would move every expiry",
        REMEDY);
  }

  /**
   * A finding if two of the servers are so far apart that one's tokens could fall below the
   * other's.
   */
  public Optional<Finding> spread(Duration sitOut) {
    if (offsets.size() < 2) {
      return Optional.empty();
    }
    Offset ahead = Collections.max(offsets, Comparator.comparingLong(Offset::least));
    Offset behind = Collections.min(offsets, Comparator.comparingLong(Offset::most));
    long gap = ahead.least - behind.most;
    if (gap <= Math.max(TOLERANCE_MILLIS, sitOut.toMillis())) {
      return Optional.empty();
    }
    return Optional.of(
        new Check("clock", ahead.server, Hazard.CLOCK_JUMP)
            .unsafe(
                "Its clock is "
                    + gap
                    + " ms ahead of that of "
                    + behind.server
                    + ", so tokens can fall when one takes over from the other",
                REMEDY));
  }
}
