package dev.locktrial.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the queue for each waiter. It keeps none for a lock that nobody holds or waits for.
 * Thread-safe.
 */
final class LocalQueues implements LocalQueue.Registry {
  private final StoreClient store;
  private final ClaimDirectory directory;
  private final Listeners listeners;

  /** By {@link Target#id}: the queues that newcomers go to. */
  private final Map<String, LocalQueue> open = new ConcurrentHashMap<>();

  /** By the lock's key: the queues that take no newcomers. */
  private final Map<String, Set<LocalQueue>> aside = new ConcurrentHashMap<>();

  /** By {@link Target#id}. */
  private final Map<String, ClaimWindow> windows = new ConcurrentHashMap<>();

  private volatile boolean closed;

  LocalQueues(StoreClient store, ClaimDirectory directory, Listeners listeners) {
    this.store = store;
    this.directory = directory;
    this.listeners = listeners;
  }

  void enter(Target target, Waiter waiter) {
    // A queue or a window can retire between being found and being entered.
    boolean entered = false;
    while (!entered) {
      if (target.sponsor() != null) {
        entered = newQueueAside(target).enter(waiter);
      } else if (target.sharing().hasOneClaim()) {
        entered = open.computeIfAbsent(target.id(), _ -> newQueue(target)).enter(waiter);
      } else {
        entered = windows.computeIfAbsent(target.id(), _ -> newWindow(target)).enter(waiter);
      }
    }
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void setAside(LocalQueue queue) {
    aside.compute(
        queue.target.name().key(),
        (_, queues) -> {
          Set<LocalQueue> kept = queues == null ? ConcurrentHashMap.newKeySet() : queues;
          kept.add(queue);
          return kept;
        });
    open.remove(queue.target.id(), queue);
  }

  @Override
  public void forget(LocalQueue queue) {
    if (!open.remove(queue.target.id(), queue)) {
      aside.computeIfPresent(
          queue.target.name().key(),
          (_, queues) -> queues.remove(queue) && queues.isEmpty() ? null : queues);
    }
  }

  @Override
  public @Nullable Waiter takeFromWindow(Target target) {
    ClaimWindow window = target.sharing() == Sharing.PER_PERMIT ? windows.get(target.id()) : null;
    return window == null ? null : window.take();
  }

  /** Whether the calling thread waited for a lease on that lock which is still open. */
  boolean wasTakenByCaller(LockName name) {
    return Stream.concat(
            Target.idsWithOneClaim(name).flatMap(id -> Stream.ofNullable(open.get(id))),
            aside.getOrDefault(name.key(), Set.of()).stream())
        .anyMatch(queue -> queue.hasLease(lease -> Thread.currentThread().equals(lease.taker)));
  }

  boolean hasLease(Predicate<GrantLease> kind) {
    return all().stream().anyMatch(queue -> queue.hasLease(kind));
  }

  void repair() {
    all().forEach(LocalQueue::repair);
    windows.values().forEach(ClaimWindow::repair);
  }

  /** A waiter whose turn comes from now on is told that the service is closed. */
  void admitNoMore() {
    closed = true;
  }

  /** Ends every wait and lease, and waits for the releases for as long as the store answers. */
  void close() {
    admitNoMore();
    List<LocalQueue> all = all();
    all.forEach(LocalQueue::shutDown);
    for (LocalQueue queue : all) {
      if (!queue.awaitRetirement()) {
        return;
      }
    }
  }

  private List<LocalQueue> all() {
    // In this order, since a queue moves only from the first to the second.
    List<LocalQueue> all = new ArrayList<>(open.values());
    aside.values().forEach(all::addAll);
    return all;
  }

  private LocalQueue newQueue(Target target) {
    return new LocalQueue(target, store, directory, listeners, this);
  }

  private LocalQueue newQueueAside(Target target) {
    LocalQueue queue = newQueue(target);
    setAside(queue);
    return queue;
  }

  private ClaimWindow newWindow(Target target) {
    return new ClaimWindow(
        target, store, () -> newQueueAside(target), window -> windows.remove(target.id(), window));
  }
}
