package dev.locktrial.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.locktrial.DistributedLock;
import dev.locktrial.DistributedReadWriteLock;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockInterruptedException;
import dev.locktrial.LockService;
import dev.locktrial.LockTimeoutException;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.engine.SimulatedHolds.Hold;
import dev.locktrial.engine.SimulatedHolds.Share;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Three services make random calls on every kind of lock, on the fake clock. Odd seeds also lose
 * and delay messages, revoke claims and pause services. {@code -Dseeds=N} runs more of them.
 */
class SimulationTest {
  private static final int STEPS = 250;
  private static final int LATCH_COUNT = 3;
  private static final Duration LIFETIME = Duration.ofSeconds(4);
  private static final Share A = new Share("a", "mutex", 1);
  private static final Share B = new Share("b", "mutex", 1);
  private static final Share READ = new Share("rw", "read", Integer.MAX_VALUE);
  private static final Share PERMIT = new Share("permits", "permit", 2);

  private record Kind(
      String name, Function<LockService, DistributedLock> lock, List<Share> shares) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind("mutex", locks -> locks.mutex("a"), List.of(A)),
          new Kind("fair", locks -> locks.fairMutex("a"), List.of(A)),
          new Kind("multi", locks -> locks.multiLock("b", "a"), List.of(A, B)),
          new Kind("other mutex", locks -> locks.mutex("b"), List.of(B)),
          new Kind("read", locks -> locks.readWriteLock("rw").read(), List.of(READ)),
          new Kind(
              "write",
              locks -> locks.readWriteLock("rw").write(),
              List.of(new Share("rw", "write", 1))),
          new Kind("permit", locks -> locks.semaphore("permits", 2), List.of(PERMIT)),
          new Kind(
              "expiring",
              locks -> locks.expiringSemaphore("permits", 2, LIFETIME),
              List.of(PERMIT)),
          new Kind(
              "lone permit",
              locks -> locks.semaphore("one", 1),
              List.of(new Share("one", "permit", 1))));

  /** Shows that the seeds reach what they are meant to. */
  private final Set<String> seen = new TreeSet<>();

  @Test
  void leasesExcludeTokensRiseWaitsEndOnTimeAndNothingIsLeftBehind() {
    for (int seed = 0; seed < Integer.getInteger("seeds", 150); seed++) {
      try {
        new Run(seed).play();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("Seed " + seed + ": " + e.getMessage(), e);
      }
    }
    assertThat(seen)
        .containsAll(KINDS.stream().map(Kind::name).toList())
        .contains(
            "downgrade",
            "latch",
            "lost",
            "CancellationException",
            "LockInterruptedException",
            "LockTimeoutException",
            "LockUnavailableException");
  }

  private record Service(SimulatedProcess process, Engine engine) {}

  /** A wait that is under way. Its caller is null if it came from {@code acquireAsync}. */
  private record Call(
      Service service,
      String name,
      List<Share> shares,
      long since,
      Duration patience,
      CompletableFuture<?> result,
      SimulatedCaller<?> caller) {
    /**
     * A pause can make a call as late as the pause was long, and a multi-lock first gives its names
     * back.
     */
    long latestEnd() {
      long limit = since + Math.max(patience.toMillis() + 250, 750) * 1_000_000;
      long resumed = service.process.resumedAt();
      return (resumed - limit > 0 ? resumed : limit) + (shares.size() > 1 ? 100_000_000 : 0);
    }
  }

  private final class Run {
    private final FakeClock clock = new FakeClock();
    private final SimulatedHolds holds = new SimulatedHolds();
    private final List<Call> calls = new ArrayList<>();
    private final Map<Hold, Long> expiries = new HashMap<>();
    private final Random random;
    private final boolean faulty;
    private final SimulatedNetwork network;
    private final List<Service> services;
    private final List<Kind> kinds;
    private int arrivals;

    Run(int seed) {
      random = new Random(seed * 7919L);
      faulty = seed % 2 == 1;
      network = new SimulatedNetwork(clock, random);
      network.setFaultRate(faulty ? random.nextDouble(0.2) : 0);
      services =
          IntStream.range(0, 3)
              .mapToObj(_ -> new SimulatedProcess(clock))
              .map(process ->
                  new Service(
                      process, Engines.on(network.backendFor(process), process, Runnable::run)))
              .toList();
      // A few kinds at a time, so that their callers meet.
      int first = random.nextInt(KINDS.size());
      kinds = IntStream.range(first, first + 3).mapToObj(i -> KINDS.get(i % KINDS.size())).toList();
    }

    void play() {
      for (int step = 0; step < STEPS; step++) {
        Service service = pick(services);
        if (!service.process.isPaused()) {
          act(service);
        }
        pass(random.nextInt(10) == 0 ? random.nextInt(3000) : random.nextInt(4));
      }
      windDown();
    }

    private void act(Service service) {
      switch (random.nextInt(20)) {
        case 0, 1, 2, 3, 4 -> ask(service, pick(kinds), false);
        case 5 -> ask(service, pick(kinds), true);
        case 6 -> giveUpOne(service);
        case 7 -> downgrade(service);
        case 8 -> useLatch(service);
        case 9 -> {
          if (faulty && random.nextInt(3) == 0) {
            service.process.pause(random.nextInt(14_000));
          } else if (faulty) {
            network.revokeOne();
          }
        }
        case 10 -> service.engine.repair();
        default ->
            holds.open.stream()
                .filter(hold -> hold.process == service.process)
                .findFirst()
                .ifPresent(this::close);
      }
    }

    private void ask(Service service, Kind kind, boolean blocking) {
      Duration wait = pickWait();
      DistributedLock lock = kind.lock.apply(service.engine);
      SimulatedCaller<Lease> caller =
          blocking ? new SimulatedCaller<>(() -> lock.acquire(wait)) : null;
      calls.add(
          new Call(
              service,
              kind.name,
              kind.shares,
              clock.now(),
              wait,
              blocking ? caller.result : lock.acquireAsync(wait),
              caller));
    }

    /** The reader stays after the writer has gone, so only the reader is counted as a holder. */
    private void downgrade(Service service) {
      if (kinds.stream().noneMatch(kind -> kind.name.equals("write"))) {
        return;
      }
      DistributedReadWriteLock lock = service.engine.readWriteLock("rw");
      SimulatedCaller<Lease> caller =
          new SimulatedCaller<>(() -> {
            Lease[] reader = {null};
            try {
              return lock.write()
                  .withLock(
                      Duration.ofSeconds(1),
                      _ -> reader[0] = lock.read().acquire(Duration.ofSeconds(1)));
            } catch (LeaseLostException | LockInterruptedException e) {
              if (reader[0] == null) {
                throw e;
              }
              return reader[0];
            }
          });
      calls.add(
          new Call(
              service,
              "downgrade",
              List.of(READ),
              clock.now(),
              Duration.ofDays(1),
              caller.result,
              caller));
    }

    private void useLatch(Service service) {
      if (random.nextInt(3) == 0) {
        arrivals++;
        service.engine.latch("latch", LATCH_COUNT).countDown();
        return;
      }
      Duration wait = pickWait();
      SimulatedCaller<Boolean> caller =
          new SimulatedCaller<>(() -> service.engine.latch("latch", LATCH_COUNT).await(wait));
      calls.add(new Call(service, "latch", List.of(), clock.now(), wait, caller.result, caller));
    }

    private void giveUpOne(Service service) {
      calls.stream()
          .filter(call -> call.service.equals(service))
          .findFirst()
          .ifPresent(this::giveUp);
    }

    private void giveUp(Call call) {
      if (call.caller == null) {
        call.result.cancel(false);
      } else {
        call.caller.interrupt();
      }
    }

    private void close(Hold hold) {
      boolean valid = holds.remove(hold);
      if (!valid) {
        seen.add("lost");
        assertThat(faulty || expiries.containsKey(hold))
            .as("%s was lost with no fault", hold.lease)
            .isTrue();
      }
      expiries.remove(hold);
      SimulatedCaller<?> closer =
          new SimulatedCaller<>(() -> {
            hold.lease.close();
            return null;
          });
      assertThat(hold.lease.isValid()).as("a closed lease is valid").isFalse();
      if (!valid && hold.lease instanceof GrantLease) {
        assertThat(closer.result.exceptionNow()).isInstanceOf(LeaseLostException.class);
      }
    }

    /** Runs one timer at a time, and looks at the calls after each. */
    private void pass(long millis) {
      collect();
      clock.advance(millis, this::collect);
      collect();
      for (Call call : calls) {
        assertThat(call.service.process.isPaused() || clock.now() - call.latestEnd() <= 0)
            .as("%s outlasts its deadline", call)
            .isTrue();
      }
      expiries.forEach((hold, expiry) ->
          assertThat(clock.now() - expiry < 0 || !hold.isValid())
              .as("%s outlasts its lifetime", hold.lease)
              .isTrue());
    }

    private void collect() {
      for (Call call : List.copyOf(calls)) {
        if (call.caller != null) {
          call.caller.awaitRest();
        }
        if (call.result.isDone()) {
          calls.remove(call);
          judge(
              call,
              call.result.handle((value, failure) -> failure == null ? value : failure).join());
        }
      }
    }

    private void judge(Call call, Object ending) {
      switch (ending) {
        case Lease lease -> {
          seen.add(call.name);
          Hold hold = new Hold(lease, call.service.process, call.shares);
          holds.add(hold, call.name.equals("downgrade"));
          if (call.name.equals("expiring")) {
            expiries.put(hold, clock.now() + LIFETIME.toNanos());
          }
        }
        case Boolean opened when opened -> {
          seen.add(call.name);
          assertThat(arrivals)
              .as("the arrivals at an open latch")
              .isGreaterThanOrEqualTo(LATCH_COUNT);
        }
        case Boolean _, LockTimeoutException _ -> {
          if (!call.name.equals("downgrade")) {
            assertThat(clock.now() - call.since)
                .as("the length of %s", call)
                .isGreaterThanOrEqualTo(call.patience.toNanos());
          }
        }
        case LockUnavailableException _, LeaseLostException _ ->
            assertThat(faulty).as("%s failed with no fault: %s", call, ending).isTrue();
        case LockInterruptedException _, CancellationException _ -> {}
        default -> fail("%s ended with %s", call, ending);
      }
      seen.add(ending.getClass().getSimpleName());
    }

    private void windDown() {
      network.setFaultRate(0);
      pass(faulty ? 14_000 : 0);
      while (!calls.isEmpty() || !holds.open.isEmpty()) {
        List.copyOf(calls).forEach(this::giveUp);
        collect();
        List.copyOf(holds.open).forEach(this::close);
        pass(10);
      }
      // Only a fault can leave a claim in the store, and then for a term after the last late
      // message.
      pass(faulty ? 40_000 : 50);
      for (Kind kind : KINDS) {
        CompletableFuture<Lease> lease =
            kind.lock.apply(services.getFirst().engine).acquireAsync(Duration.ZERO);
        pass(50);
        assertThat(lease).as("the %s lock is free", kind.name).isCompleted();
        Hold hold = new Hold(lease.join(), services.getFirst().process, kind.shares);
        holds.add(hold, false);
        close(hold);
        pass(50);
      }
      long requests = network.requests();
      pass(20_000);
      assertThat(network.requests()).as("requests of idle services").isEqualTo(requests);
      assertThat(clock.pendingTasks())
          .as("timers, other than that of an open latch")
          .isEqualTo(arrivals >= LATCH_COUNT ? 1 : 0);
      services.forEach(service -> assertKeepsNothing(service.engine, new HashSet<>()));
      holds.assertEachLossWasReportedOnce();
    }

    private Duration pickWait() {
      return Duration.ofMillis(pick(List.of(0, 20, 600, 3000, 25_000)));
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }

  /** Every map and set that the engine's own objects refer to is empty. */
  private static void assertKeepsNothing(Object part, Set<Object> visited) {
    for (Field field : part.getClass().getDeclaredFields()) {
      field.setAccessible(true);
      switch (valueOf(field, part)) {
        case Map<?, ?> map -> assertThat(map).as("%s", field).isEmpty();
        case Collection<?> all when !field.getName().equals("kinds") ->
            assertThat(all).as("%s", field).isEmpty();
        case Object inner when isOfTheEngine(inner) && visited.add(inner) ->
            assertKeepsNothing(inner, visited);
        case null, default -> {}
      }
    }
  }

  private static boolean isOfTheEngine(Object part) {
    return part.getClass().getPackage().equals(Engine.class.getPackage())
        && part.getClass().getProtectionDomain().equals(Engine.class.getProtectionDomain());
  }

  private static Object valueOf(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }
}
