package dev.locktrial.zookeeper;

import static java.util.concurrent.CompletableFuture.completedFuture;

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
 * service sweeps the shelves on which it sees latches open, so it also clears up after services
 * that have gone. A sweep that fails leaves its work to the next. Thread-safe.
 */
final class LatchSweeper {
  private static final int BATCH = 256;

  /** Marking is the only change that a latch's data ever has. */
  private static final int MARKED_VERSION = 1;

  private final Session session;
  private final Duration keep;

  /** The shelves that have a sweep to come, and whether a latch has opened there since the last. */
  private final Map<String, Boolean> due = new ConcurrentHashMap<>();

  LatchSweeper(Session session, Duration keep) {
    this.session = session;
    this.keep = keep;
  }

  void noteOpening(String shelf) {
    if (due.put(shelf, true) == null) {
      sweepRegularly(shelf);
    }
  }

  private void sweepRegularly(String shelf) {
    sweep(shelf);
    if (!due.remove(shelf, false) && !session.hasEnded()) {
      due.put(shelf, false);
      // A little longer than latches are kept, so that the servers' clock agrees.
      long pause = keep.plus(keep.dividedBy(10)).toNanos();
      session.scheduler.at(session.scheduler.now() + pause, () -> sweepRegularly(shelf));
    }
  }

  /** Writing to the shelf is the way to read the servers' clock. */
  private void sweep(String shelf) {
    session
        .writes
        .submit(Op.setData(shelf, new byte[0], -1))
        .thenAcceptBoth(
            session.calls.children(shelf),
            (written, latches) -> {
              long now = ((OpResult.SetDataResult) written.result()).getStat().getMtime();
              // One at a time, so that locks never queue behind a sweep.
              CompletableFuture<?> previous = completedFuture(true);
              for (String latch : latches) {
                previous = previous.thenCompose(done -> removeIfOld(shelf + "/" + latch, now));
              }
            });
  }

  private CompletableFuture<Boolean> removeIfOld(String path, long now) {
    return session
        .calls
        .find(path, null)
        .thenCompose(found -> {
          boolean old =
              found
                  .map(LatchNode::of)
                  .filter(latch -> latch.marked() && now - latch.changedAt() >= keep.toMillis())
                  .isPresent();
          return old
              ? session.calls.children(path).thenCompose(arrivals -> remove(path, arrivals))
              : completedFuture(false);
        })
        .exceptionally(raced -> false);
  }

  /**
   * Each step needs the marked version, so a slow sweeper cannot remove the arrivals of a new latch
   * by the same name.
   */
  private CompletableFuture<Boolean> remove(String path, List<String> arrivals) {
    int size = Math.min(arrivals.size(), BATCH);
    List<Op> steps = new ArrayList<>(List.of(Op.check(path, MARKED_VERSION)));
    arrivals.subList(0, size).forEach(id -> steps.add(Op.delete(path + "/" + id, -1)));
    if (size == arrivals.size()) {
      steps.add(Op.delete(path, MARKED_VERSION));
      return session.calls.transact(steps);
    }
    return session
        .calls
        .transact(steps)
        .thenCompose(done -> remove(path, arrivals.subList(size, arrivals.size())));
  }
}
