package dev.locktrial.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gates of the locks that this service holds or waits for, and none for any other. */
final class Gates {
  static final String CLOSED = "the lock service is closed";

  final StoreLine line;
  final ClaimDirectory directory;
  final Callbacks callbacks;
  final Usage usage;

  /** By {@link Target#id}: where newcomers go. */
  private final Map<String, Gate> open = new ConcurrentHashMap<>();

  private final Map<String, Crowd> crowds = new ConcurrentHashMap<>();

  /** By the lock's key: the gates that take no newcomers. */
  private final Map<String, Set<Gate>> aside = new ConcurrentHashMap<>();

  private volatile boolean closed;

  Gates(StoreLine line, ClaimDirectory directory, Callbacks callbacks, Usage usage) {
    this.usage = usage;
    this.line = line;
    this.directory = directory;
    this.callbacks = callbacks;
  }

  /**
   * Puts a new waiter in line.
   *
   * @param thread the calling thread if it is going to block for the outcome, else null
   */
  Waiter enter(Target target, long since, Duration wait, @Nullable Thread thread) {
    Waiter waiter = new Waiter(target.name(), since, wait, thread);
    try {
      place(target, waiter);
    } catch (Throwable e) {
      // The caller will never see this waiter, so it must not be left with a lease.
      waiter.withdrawAfter(e);
      throw e;
    }
    return waiter;
  }

  private void place(Target target, Waiter waiter) {
    boolean entered = false;
    while (!entered) {
      if (target.sponsor() != null) {
        entered = newGateAside(target).enter(waiter);
      } else if (target.claimsSingly()) {
        entered = crowds.computeIfAbsent(target.id(), id -> new Crowd(target, this)).enter(waiter);
      } else {
        entered = open.computeIfAbsent(target.id(), id -> new Gate(target, this)).enter(waiter);
      }
    }
  }

  Gate newGateAside(Target target) {
    Gate gate = new Gate(target, this);
    setAside(gate);
    return gate;
  }

  /** Sends newcomers to another gate. */
  void setAside(Gate gate) {
    aside.compute(
        gate.target.name().key(),
        (key, gates) -> {
          Set<Gate> kept = gates == null ? ConcurrentHashMap.newKeySet() : gates;
          kept.add(gate);
          return kept;
        });
    open.remove(gate.target.id(), gate);
  }

  /** Takes the next waiter that a permit may pass to. */
  @Nullable Waiter heirOf(Target target) {
    Crowd crowd = target.passesToCrowd() ? crowds.get(target.id()) : null;
    return crowd == null ? null : crowd.poll();
  }

  void retire(Gate gate) {
    if (!open.remove(gate.target.id(), gate)) {
      aside.computeIfPresent(
          gate.target.name().key(),
          (key, gates) -> gates.remove(gate) && gates.isEmpty() ? null : gates);
    }
  }

  void retire(Target target, Crowd crowd) {
    crowds.remove(target.id(), crowd);
  }

  /** Whether the calling thread waited for a lease on that lock which is still open. */
  boolean wasTakenByCaller(LockName name) {
    return Stream.concat(
            Stream.of(name.key(), Target.read(name).id(), Target.lonePermit(name).id())
                .flatMap(id -> Stream.ofNullable(open.get(id))),
            aside.getOrDefault(name.key(), Set.of()).stream())
        .anyMatch(gate -> gate.hasHolder(lease -> Thread.currentThread().equals(lease.taker)));
  }

  static Outcome closed(Target target) {
    return new Outcome.Unavailable(target.name(), CLOSED, null);
  }

  boolean isClosed() {
    return closed;
  }

  /** A waiter whose turn comes from now on is told that the service is closed. */
  void admitNoMore() {
    closed = true;
  }

  boolean hasHolder(Predicate<GrantLease> kind) {
    return all().stream().anyMatch(gate -> gate.hasHolder(kind));
  }

  void repair() {
    all().forEach(Gate::repairIfNeeded);
    crowds.values().forEach(Crowd::repair);
  }

  private List<Gate> all() {
    // In this order, since a gate moves only from the first to the second.
    List<Gate> all = new ArrayList<>(open.values());
    aside.values().forEach(all::addAll);
    return all;
  }

  /** Ends every wait and lease, and waits for the releases for as long as the store answers. */
  void close() {
    admitNoMore();
    List<Gate> all = all();
    all.forEach(Gate::shutDown);
    for (Gate gate : all) {
      if (!gate.awaitRetirement()) {
        return;
      }
    }
  }
}
