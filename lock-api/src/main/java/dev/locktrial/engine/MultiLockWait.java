package dev.locktrial.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Takes several locks under one deadline, all or none. Every caller takes them in one order, so
 * none can wait for another in a circle.
 */
final class MultiLockWait {
  private static final long GIVE_BACK_PATIENCE = Duration.ofMillis(100).toNanos();

  private final LocalQueues queues;
  private final StoreClient store;
  private final List<Target> targets;
  private final Waiter whole;

  /** Used by one step at a time. */
  private final List<GrantLease> taken = new ArrayList<>();

  private volatile @Nullable Waiter step;

  private MultiLockWait(LocalQueues queues, StoreClient store, List<Target> targets, Waiter whole) {
    this.queues = queues;
    this.store = store;
    this.targets = targets;
    this.whole = whole;
  }

  static void start(LocalQueues queues, StoreClient store, List<Target> targets, Waiter whole) {
    MultiLockWait wait = new MultiLockWait(queues, store, targets, whole);
    whole.onCancel(_ -> wait.cancelStep());
    wait.resume(null);
  }

  private void cancelStep() {
    Waiter current = step;
    if (current != null) {
      current.cancel();
    }
  }

  /** Goes on from the outcome for one name, or starts. */
  private void resume(@Nullable Outcome outcome) {
    try {
      if (outcome == null || needsMore(outcome)) {
        takeRest();
      }
    } catch (Throwable e) {
      GrantLease.abandon(taken);
      whole.cancelAfter(e);
    }
  }

  /** A loop while the answers come at once, so that many names need no deep stack. */
  private void takeRest() {
    while (true) {
      Target target = targets.get(taken.size());
      if (store.now() - whole.limit >= 0) {
        String why = "the wait ended after %d of %d names".formatted(taken.size(), targets.size());
        fail(Outcome.unavailable(target.name(), why, null));
        return;
      }
      Waiter next = whole.forName(target.name());
      step = next;
      if (whole.isCancelled()) {
        next.cancel();
      }
      queues.enter(target, next);
      if (!next.outcome.isDone()) {
        next.outcome.thenAccept(this::resume);
        return;
      }
      if (!needsMore(next.outcome.join())) {
        return;
      }
    }
  }

  /** Takes in the outcome for one name, and ends the whole wait unless another name is next. */
  private boolean needsMore(Outcome outcome) {
    if (!(outcome instanceof Outcome.Admitted admitted)) {
      fail(outcome);
      return false;
    }
    taken.addAll(admitted.parts());
    if (taken.size() < targets.size()) {
      return true;
    }
    for (GrantLease lease : taken) {
      if (!lease.isValid()) {
        fail(
            Outcome.unavailable(
                lease.target.name(), "it was lost during the wait for the other names", null));
        return false;
      }
    }
    whole.end(new Outcome.Admitted(List.copyOf(taken)));
    return false;
  }

  /** The caller hears "busy" only once the others are free again, as after a {@code close()}. */
  private void fail(Outcome refusal) {
    CompletableFuture.allOf(
            taken.stream().map(GrantLease::discard).toArray(CompletableFuture<?>[]::new))
        .thenRun(() -> whole.end(refusal));
    if (!(refusal instanceof Outcome.Busy)) {
      whole.end(refusal);
    } else if (!whole.outcome.isDone()) {
      // A store that has just stopped answering must not keep the caller past its margin.
      store.at(store.now() + GIVE_BACK_PATIENCE, () -> whole.end(refusal));
    }
  }
}
