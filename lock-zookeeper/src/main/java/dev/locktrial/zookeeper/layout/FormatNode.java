package dev.locktrial.zookeeper.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.data.Stat;

/**
 * One reading of a root's format node, which says how a claim's zxid becomes the sequence of its
 * grant. Immutable.
 *
 * <p>In format 1 the sequence is the zxid, which starts again when an ensemble loses its data.
 *
 * <p>In format 2 each write to the node begins a <em>range</em> of zxids, whose sequences count up
 * from the server's time of that write, in microseconds. The data is the first sequence and the
 * first zxid of the range before. A range never begins below the end of that one, so sequences rise
 * even if the clock goes back.
 */
public final class FormatNode {
  /** The node's path below the root. No lock can have it, since no key has an at sign. */
  public static final String NODE = "/@format";

  public static final String OF_A_NEW_ROOT = "2 0 0";

  private static final Pattern WITH_RANGES = Pattern.compile("2 (\\d{1,18}) (\\d{1,18})");

  /**
   * An election adds 2^32 to the zxid, which would put sequences over an hour ahead of the clock.
   * After a loss of data they go on from the clock, and would then fall. A range of this size keeps
   * them within about a second of it.
   */
  private static final long RANGE_SIZE = 1 << 20;

  private final Stat stat;
  private final boolean hasRanges;
  private final long firstSequence;

  /** Throws {@link IllegalStateException} if the format is unknown. */
  public FormatNode(String root, OpResult.GetDataResult node) {
    String text = node.getData() == null ? "" : new String(node.getData(), UTF_8);
    Matcher before = WITH_RANGES.matcher(text);
    stat = node.getStat();
    hasRanges = before.matches();
    if (hasRanges) {
      long used = Math.min(RANGE_SIZE, stat.getMzxid() - Long.parseLong(before.group(2)));
      firstSequence = Math.max(stat.getMtime() * 1000, Long.parseLong(before.group(1)) + used);
    } else if (text.equals("1")) {
      firstSequence = stat.getMzxid();
    } else {
      throw new IllegalStateException(
          "%s holds locks in format '%s', and this version knows only formats 1 and 2. Upgrade, or choose another root"
              .formatted(root, text));
    }
  }

  public boolean hasRanges() {
    return hasRanges;
  }

  /** What to add to a zxid of the current range. */
  public long offset() {
    return firstSequence - stat.getMzxid();
  }

  /** Empty if the zxid is outside the current range. */
  public OptionalLong sequence(long zxid) {
    return zxid > stat.getMzxid() && !endsBefore(zxid)
        ? OptionalLong.of(zxid + offset())
        : OptionalLong.empty();
  }

  /** Whether the zxid needs a new range. */
  public boolean endsBefore(long zxid) {
    return hasRanges && zxid - stat.getMzxid() >= RANGE_SIZE;
  }

  /** The data that begins the next range, if it is written over this {@link #version}. */
  public byte[] nextRange() {
    return ("2 " + firstSequence + " " + stat.getMzxid()).getBytes(UTF_8);
  }

  public int version() {
    return stat.getVersion();
  }

  /** The time from the node's creation to the start of the current range. */
  public Duration age() {
    return Duration.ofMillis(Math.max(0, stat.getMtime() - stat.getCtime()));
  }

  /** False if the node was created anew in between, here or on another ensemble. */
  public boolean isSameNodeAs(FormatNode other) {
    return stat.getCzxid() == other.stat.getCzxid() && stat.getCtime() == other.stat.getCtime();
  }
}
