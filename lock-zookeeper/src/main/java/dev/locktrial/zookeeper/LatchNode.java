package dev.locktrial.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.zookeeper.OpResult;

/**
 * A latch as it was read: a lasting node with a child for each arrival. Its data is its count and,
 * once someone has seen it open, a mark that keeps it open while its children are removed.
 *
 * @param changedAt on the servers' clock: for a marked latch, when it was marked
 */
record LatchNode(int count, boolean marked, int arrivals, long changedAt, int version) {
  private static final String OPEN = " open";

  static LatchNode of(OpResult.GetDataResult read) {
    String data = new String(read.getData(), UTF_8);
    return new LatchNode(
        Integer.parseInt(data.replace(OPEN, "")),
        data.endsWith(OPEN),
        read.getStat().getNumChildren(),
        read.getStat().getMtime(),
        read.getStat().getVersion());
  }

  static byte[] data(int count, boolean marked) {
    return (count + (marked ? OPEN : "")).getBytes(UTF_8);
  }

  int remaining() {
    return marked ? 0 : Math.max(0, count - arrivals);
  }
}
