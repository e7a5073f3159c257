package dev.locktrial.engine;

import dev.locktrial.Guarantees;
import dev.locktrial.Kind;
import dev.locktrial.memory.MemoryBackend;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.StoreEvents;
import dev.locktrial.support.Threads;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One memory store for several services, behind a network that delays and loses messages. */
final class SimulatedNetwork implements StoreEvents {
  private record Asked(Request request, long sentAt, Client client) {}

  private final FakeClock clock;
  private final Random random;
  private final Store store;

  /** Whether a release passes the lock on, as on Redis. If not, claims can be revoked instead. */
  private final boolean passesOn;

  /** By claim id: the last request to be granted, of each claim that has not been released. */
  private final Map<String, Asked> asked = new LinkedHashMap<>();

  private double faultRate;
  private long requests;

  SimulatedNetwork(FakeClock clock, Random random) {
    this.clock = clock;
    this.random = random;
    this.passesOn = random.nextBoolean();
    this.store =
        new MemoryBackend()
            .open(
                new StoreContext(
                    new LockUrl("memory:", Map.of("keepLatches", "8000h")),
                    "0",
                    StoreContext.DEFAULT_TERM,
                    this,
                    clock,
                    new Threads()));
  }

  Backend backendFor(SimulatedProcess process) {
    return new Client(process);
  }

  void setFaultRate(double rate) {
    faultRate = rate;
  }

  long requests() {
    return requests;
  }

  /** Takes a claim away and tells its service first, as a session that ends does. */
  void revokeOne() {
    if (passesOn || asked.isEmpty()) {
      return;
    }
    Asked victim = new ArrayList<>(asked.values()).get(random.nextInt(asked.size()));
    if (!victim.client.process.isPaused()) {
      victim.client.context.events().lost(victim.request.claim().id(), "revoked");
      store.send(new Request(Operation.RELEASE, victim.request.claim(), 0, false));
    }
  }

  @Override
  public void wake(String claimId) {
    // Not at once, since the store is in the middle of a request.
    clock.at(clock.now(), () -> callNext(claimId));
  }

  private void callNext(String claimId) {
    Asked waiter = asked.get(claimId);
    if (waiter == null) {
      return;
    }
    StoreEvents events = waiter.client.context.events();
    Runnable message =
        passesOn
                && waiter.request.operation() == Operation.QUEUE
                && store.send(waiter.request).join() instanceof Reply.Granted grant
            ? () -> events.granted(claimId, grant, waiter.sentAt)
            : () -> events.wake(claimId);
    if (!isFaulty()) {
      waiter.client.process.after(delay(), message);
    }
  }

  @Override
  public void granted(String claimId, Reply.Granted grant, long askedAt) {
    throw new AssertionError("The memory store passes nothing on");
  }

  @Override
  public void wakeAll() {
    throw new AssertionError("The memory store misses no wake-up");
  }

  @Override
  public void lost(String claimId, String reason) {
    throw new AssertionError("The memory store revokes nothing");
  }

  private boolean isFaulty() {
    return random.nextDouble() < faultRate;
  }

  /** In milliseconds. A late message can take longer than a term. */
  private long delay() {
    return isFaulty() ? random.nextInt(random.nextBoolean() ? 1500 : 12_000) : random.nextInt(3);
  }

  private final class Client implements Backend, Store {
    final SimulatedProcess process;
    StoreContext context;

    Client(SimulatedProcess process) {
      this.process = process;
    }

    @Override
    public CompletableFuture<Reply> send(Request request) {
      requests++;
      Asked sent = new Asked(request, clock.now(), this);
      // An arrival waits in real time, so it is never delayed. Other callers sometimes do their own
      // I/O.
      if (request.operation() == Operation.ARRIVE
          || (request.callerWaits() && random.nextBoolean())) {
        return CompletableFuture.completedFuture(arrive(sent));
      }
      CompletableFuture<Reply> answer = new CompletableFuture<>();
      boolean requestLost = isFaulty();
      boolean replyLost = isFaulty();
      // A store should give up at the deadline, but may also answer long after it.
      if (requestLost || replyLost || random.nextBoolean()) {
        process.at(
            request.deadline(), () -> answer.completeExceptionally(new IOException("timed out")));
      }
      if (!requestLost) {
        clock.at(
            clock.now() + Duration.ofMillis(delay()).toNanos(),
            () -> {
              Reply reply = arrive(sent);
              if (!replyLost) {
                process.after(delay(), () -> answer.complete(reply));
              }
            });
      }
      return answer;
    }

    private Reply arrive(Asked sent) {
      Reply reply = store.send(sent.request).join();
      switch (sent.request.operation()) {
        case QUEUE, TRY -> asked.put(sent.request.claim().id(), sent);
        case RELEASE -> asked.remove(sent.request.claim().id());
        default -> {}
      }
      return reply;
    }

    @Override
    public Store open(StoreContext given) {
      context = given;
      return this;
    }

    @Override
    public Set<Kind> kinds() {
      return EnumSet.allOf(Kind.class);
    }

    @Override
    public Duration term() {
      return context.term();
    }

    @Override
    public Guarantees guarantees() {
      return store.guarantees();
    }

    @Override
    public List<String> schemes() {
      return List.of("simulated");
    }

    @Override
    public Set<String> options() {
      return Set.of();
    }

    @Override
    public void close() {}
  }
}
