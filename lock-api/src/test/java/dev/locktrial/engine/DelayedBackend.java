package dev.locktrial.engine;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.locktrial.Guarantees;
import dev.locktrial.Kind;
import dev.locktrial.memory.MemoryBackend;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.StoreEvents;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One memory store for several services. Requests, replies and wake-ups each come a little late, on
 * threads of its own. Some requests fail, and some grants are passed on unasked.
 */
final class DelayedBackend implements Backend, Store, StoreEvents {
  /** The claims that the store holds or queues. */
  final Map<String, Claim> claims = new ConcurrentHashMap<>();

  final ScheduledExecutorService network = Executors.newScheduledThreadPool(3);
  private final Set<String> unanswered = ConcurrentHashMap.newKeySet();
  private final List<StoreEvents> services = new CopyOnWriteArrayList<>();
  private final Queue<Throwable> faults;
  private Store shared;
  private Scheduler clock;

  DelayedBackend(Queue<Throwable> faults) {
    this.faults = faults;
  }

  @Override
  public Store open(StoreContext given) {
    services.add(given.events());
    if (shared == null) {
      clock = given.scheduler();
      shared =
          new MemoryBackend()
              .open(
                  new StoreContext(
                      given.url(), "0", given.term(), this, given.scheduler(), given.threads()));
    }
    return this;
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    String id = request.claim().id();
    boolean mayBeOvertaken =
        request.operation() == Operation.RENEW || request.operation() == Operation.ARRIVE;
    if (!mayBeOvertaken && !unanswered.add(id)) {
      faults.add(new AssertionError("It overtakes another request: " + request));
    }
    if (request.callerWaits()
        && !Thread.currentThread().getName().matches("caller.*|locktrial-async.*")) {
      faults.add(new AssertionError(Thread.currentThread() + " may not block for " + request));
    }
    CompletableFuture<Reply> result = new CompletableFuture<>();
    // A release is not repeated once its service is closed.
    boolean fails = request.operation() != Operation.RELEASE && oneIn(50);
    soon(() -> {
      Reply reply = apply(request);
      soon(() -> {
        unanswered.remove(id);
        if (fails) {
          result.completeExceptionally(new IOException("connection reset"));
        } else {
          result.complete(reply);
        }
      });
    });
    return result;
  }

  @Override
  public void wake(String claimId) {
    soon(() -> {
      long askedAt = clock.now();
      if (oneIn(4) && askFor(claimId) instanceof Reply.Granted grant) {
        services.forEach(service -> service.granted(claimId, grant, askedAt));
      } else {
        services.forEach(service -> service.wake(claimId));
      }
    });
  }

  private synchronized Reply askFor(String claimId) {
    Claim claim = claims.get(claimId);
    return claim == null ? null : apply(new Request(Operation.QUEUE, claim, 0, false));
  }

  private synchronized Reply apply(Request request) {
    Reply reply = shared.send(request).join();
    Claim claim = request.claim();
    switch (request.operation()) {
      case QUEUE -> claims.put(claim.id(), claim);
      case TRY -> claims.compute(claim.id(), (_, _) -> reply instanceof Reply.Busy ? null : claim);
      case RELEASE -> claims.remove(claim.id());
      default -> {}
    }
    return reply;
  }

  private static boolean oneIn(int times) {
    return ThreadLocalRandom.current().nextInt(times) == 0;
  }

  private void soon(Runnable task) {
    network.schedule(task, ThreadLocalRandom.current().nextInt(100), MICROSECONDS);
  }

  @Override
  public void granted(String claimId, Reply.Granted grant, long askedAt) {}

  @Override
  public void wakeAll() {}

  @Override
  public void lost(String claimId, String reason) {}

  @Override
  public Duration term() {
    return shared.term();
  }

  @Override
  public Guarantees guarantees() {
    return shared.guarantees();
  }

  @Override
  public List<String> schemes() {
    return List.of("memory");
  }

  @Override
  public Set<String> options() {
    return Set.of();
  }

  @Override
  public Set<Kind> kinds() {
    return Set.of(Kind.values());
  }

  @Override
  public void close() {}
}
