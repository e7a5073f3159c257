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
final class MultiWait implements Wait {
  private static final long GIVE_BACK_PATIENCE = Duration.ofMillis(100).toNanos();

  private final Gates gates;
  private final List<Target> targets;
  private final Duration wait;
  private final @Nullable Thread thread;
  private final long since;
  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

  /** Used by one step at a time. */
  private final List<GrantLease> taken = new ArrayList<>();

  private volatile @Nullable Wait step;
  private volatile boolean withdrawn;

  private MultiWait(Gates gates, List<Target> targets, Duration wait, @Nullable Thread thread) {
    this.gates = gates;
    this.targets = targets;
    this.wait = wait;
    this.thread = thread;
    this.since = gates.line.now();
  }

  static Wait start(Gates gates, List<Target> targets, Duration wait, @Nullable Thread thread) {
    MultiWait started = new MultiWait(gates, targets, wait, thread);
    started.resume(null);
    return started;
  }

  @Override
  public CompletableFuture<Outcome> outcome() {
    return outcome;
  }

  @Override
  public void withdraw() {
    withdrawn = true;
    Wait current = step;
    if (current != null) {
      current.withdraw();
    }
    outcome.thenAccept(Outcome::discard);
  }

  /** Goes on from the answer for one name, or starts. */
  private void resume(@Nullable Outcome answer) {
    try {
      if (answer == null || goesOn(answer)) {
        takeRest();
      }
    } catch (Throwable e) {
      for (int i = 0; i < taken.size(); i++) {
        taken.get(i).abandon();
      }
      withdrawAfter(e);
    }
  }

  /** A loop while the answers come at once, so that many names need no deep stack. */
  private void takeRest() {
    while (true) {
      Target target = targets.get(taken.size());
      if (gates.line.now() - Waiter.limit(since, wait) >= 0) {
        String why = "the wait ended after %d of %d names".formatted(taken.size(), targets.size());
        fail(new Outcome.Unavailable(target.name(), why, null));
        return;
      }
      Wait next = gates.enter(target, since, wait, thread);
      step = next;
      if (withdrawn) {
        next.withdraw();
      }
      if (!next.outcome().isDone()) {
        next.outcome().thenAccept(this::resume);
        return;
      }
      if (!goesOn(next.outcome().join())) {
        return;
      }
    }
  }

  private boolean goesOn(Outcome answer) {
    if (!(answer instanceof Outcome.Admitted admitted)) {
      fail(answer);
      return false;
    }
    taken.addAll(admitted.lease().parts());
    if (taken.size() < targets.size()) {
      return true;
    }
    for (int i = 0; i < taken.size(); i++) {
      if (!taken.get(i).isValid()) {
        String why = "it was lost during the wait for the other names";
        fail(new Outcome.Unavailable(targets.get(i).name(), why, null));
        return false;
      }
    }
    end(new Outcome.Admitted(new MultiLease(List.copyOf(taken))));
    return false;
  }

  /** The caller hears "busy" only once the others are free again, as after a {@code close()}. */
  private void fail(Outcome refusal) {
    CompletableFuture.allOf(
            taken.stream().map(GrantLease::giveBack).toArray(CompletableFuture<?>[]::new))
        .thenRun(() -> outcome.complete(refusal));
    if (!(refusal instanceof Outcome.Busy)) {
      outcome.complete(refusal);
    } else if (!outcome.isDone()) {
      // A store that has just stopped answering must not keep the caller past its margin.
      gates.line.at(gates.line.now() + GIVE_BACK_PATIENCE, () -> outcome.complete(refusal));
    }
  }
}
