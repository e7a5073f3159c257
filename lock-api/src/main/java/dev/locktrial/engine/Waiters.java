package dev.locktrial.engine;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Waiters in order of arrival, and their timers. It tells its owner when one is cancelled or a
 * timer fires, and the owner then calls {@link #review} under its own monitor, which guards this
 * too.
 */
final class Waiters {
  /** What a waiter needs from the owner. */
  enum Need {
    NOTHING,
    /** Its caller has gone. */
    CANCELLING,
    /** Its deadline has just passed, so the store should be asked once more. */
    LAST_ATTEMPT,
    /** Its limit has passed, so it must be answered from what is known. */
    ANSWER
  }

  private static final SequencedSet<Waiter> NONE =
      Collections.unmodifiableSequencedSet(new LinkedHashSet<>());

  private final StoreClient store;
  private final Consumer<Waiter> owner;

  // The sets exist only while they are needed, since a service may hold very many locks.
  private SequencedSet<Waiter> all = NONE;
  private Set<Waiter> overdue = Set.of();

  Waiters(StoreClient store, Consumer<Waiter> owner) {
    this.store = store;
    this.owner = owner;
  }

  /** Follow it with {@link #setTimer}, and with {@link #review} if it may be cancelled already. */
  void add(Waiter waiter) {
    waiter.onCancel(owner);
    all = all.isEmpty() ? new LinkedHashSet<>(2) : all;
    all.add(waiter);
  }

  Need review(Waiter waiter) {
    long now = store.now();
    if (!contains(waiter)) {
      return Need.NOTHING;
    } else if (waiter.isCancelled()) {
      return Need.CANCELLING;
    } else if (isOverdue(waiter)) {
      return now - waiter.limit >= 0 ? Need.ANSWER : Need.NOTHING;
    } else if (now - waiter.deadline >= 0) {
      overdue = overdue.isEmpty() ? new LinkedHashSet<>(2) : overdue;
      overdue.add(waiter);
      return Need.LAST_ATTEMPT;
    }
    return Need.NOTHING;
  }

  void setTimer(Waiter waiter) {
    if (contains(waiter)) {
      cancelTimer(waiter);
      waiter.timer =
          store.at(isOverdue(waiter) ? waiter.limit : waiter.deadline, () -> owner.accept(waiter));
    }
  }

  void remove(Waiter waiter) {
    all.remove(waiter);
    all = all.isEmpty() ? NONE : all;
    if (isOverdue(waiter)) {
      overdue.remove(waiter);
    }
    cancelTimer(waiter);
  }

  boolean contains(Waiter waiter) {
    return all.contains(waiter);
  }

  @Nullable Waiter first() {
    return all.isEmpty() ? null : all.getFirst();
  }

  @Nullable Waiter firstOverdue() {
    return overdue.isEmpty() ? null : overdue.iterator().next();
  }

  int size() {
    return all.size();
  }

  /** Whether anyone has yet to reach its deadline. */
  boolean anyHasTimeLeft() {
    return all.size() > overdue.size();
  }

  List<Waiter> all() {
    return List.copyOf(all);
  }

  List<Waiter> overdue() {
    return List.copyOf(overdue);
  }

  /** Those that are still here because an {@link Error} dropped their timer or cancellation. */
  List<Waiter> forgotten() {
    long now = store.now();
    return all.stream()
        .filter(waiter -> waiter.isCancelled() || now - waiter.limit > Waiter.MARGIN)
        .toList();
  }

  private boolean isOverdue(Waiter waiter) {
    return overdue.contains(waiter);
  }

  private static void cancelTimer(Waiter waiter) {
    if (waiter.timer != null) {
      waiter.timer.cancel();
    }
  }
}
