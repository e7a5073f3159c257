package dev.locktrial.zookeeper;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.locktrial.zookeeper.layout.LatchNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;

/**
 * Removes latches that have been open for long enough, which ZooKeeper does not do by default. A
 * service sweeps the buckets in which it sees latches open, so it also clears up after services
 * that have gone. A sweep that fails leaves its work to the next. Thread-safe.
 */
final class LatchSweeper {
  private static final int BATCH = 256;

  /** Marking is the only change that a latch's data ever has. */
  private static final int MARKED_VERSION = 1;

  private final Session session;
  private final Duration keep;

  /** The buckets that have a sweep to come, and whether a latch has opened there since the last. */
  private final Map<String, Boolean> due = new ConcurrentHashMap<>();

  LatchSweeper(Session session, Duration keep) {
    this.session = session;
    this.keep = keep;
  }

  void noteOpening(String bucket) {
    if (due.put(bucket, true) == null) {
      sweepRegularly(bucket);
    }
  }

  private void sweepRegularly(String bucket) {
    sweep(bucket);
    if (!due.remove(bucket, false) && !session.hasEnded()) {
      due.put(bucket, false);
      // A little longer than latches are kept, so that the servers' clock agrees.
      long pause = keep.plus(keep.dividedBy(10)).toNanos();
      session.runAfter(pause, () -> sweepRegularly(bucket));
    }
  }

  /** It writes to the bucket only to read the servers' clock from the result. */
  private void sweep(String bucket) {
    session
        .writes
        .submit(Op.setData(bucket, new byte[0], -1))
        .thenAcceptBoth(
            session.client.children(bucket, null),
            (written, latches) -> {
              long now = ((OpResult.SetDataResult) written.result()).getStat().getMtime();
              // One at a time, so that locks never queue behind a sweep.
              CompletableFuture<?> previous = completedFuture(true);
              for (String latch : latches) {
                previous = previous.thenCompose(_ -> removeIfOld(bucket + "/" + latch, now));
              }
            });
  }

  private CompletableFuture<Boolean> removeIfOld(String path, long now) {
    return session
        .client
        .find(path, null)
        .thenCompose(found -> {
          LatchNode latch = found.map(LatchNode::of).orElse(null);
          return latch != null && latch.marked() && now - latch.changedAt() >= keep.toMillis()
              ? session.client.children(path, null).thenCompose(arrivals -> remove(path, arrivals))
              : completedFuture(false);
        })
        .exceptionally(_ -> false);
  }

  /**
   * Each step needs the marked version, so a slow sweeper cannot remove the arrivals of a new latch
   * by the same name.
   */
  private CompletableFuture<Boolean> remove(String path, List<String> arrivals) {
    int size = Math.min(arrivals.size(), BATCH);
    List<Op> steps = new ArrayList<>(List.of(Op.check(path, MARKED_VERSION)));
    arrivals.subList(0, size).forEach(id -> steps.add(Op.delete(path + "/" + id, -1)));
    List<String> rest = arrivals.subList(size, arrivals.size());
    if (rest.isEmpty()) {
      steps.add(Op.delete(path, MARKED_VERSION));
      return session.client.transact(steps);
    }
    return session.client.transact(steps).thenCompose(_ -> remove(path, rest));
  }
}
