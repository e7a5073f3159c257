package dev.locktrial.zookeeper.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.zookeeper.OpResult;

/**
 * A latch as it was read: a persistent node with a child for each arrival. Its data is its count.
 * Whoever sees it open adds a mark, which keeps it open while its children are being removed.
 *
 * @param changedAt on the servers' clock: for a marked latch, when it was marked
 */
public record LatchNode(int count, boolean marked, int arrivals, long changedAt, int version) {
  private static final String OPEN = " open";

  public static LatchNode of(OpResult.GetDataResult read) {
    String data = new String(read.getData(), UTF_8);
    return new LatchNode(
        Integer.parseInt(data.replace(OPEN, "")),
        data.endsWith(OPEN),
        read.getStat().getNumChildren(),
        read.getStat().getMtime(),
        read.getStat().getVersion());
  }

  public static byte[] data(int count, boolean marked) {
    return (count + (marked ? OPEN : "")).getBytes(UTF_8);
  }

  public int remaining() {
    return marked ? 0 : Math.max(0, count - arrivals);
  }
}
