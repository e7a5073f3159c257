package dev.locktrial.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;
import static org.awaitility.Awaitility.await;

import dev.locktrial.DistributedLock;
import dev.locktrial.Latch;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockInterruptedException;
import dev.locktrial.LockTimeoutException;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.engine.runtime.ServiceThreads;
import dev.locktrial.engine.runtime.SystemScheduler;
import dev.locktrial.memory.MemoryBackend;
import dev.locktrial.spi.Backend;
import dev.locktrial.support.Threads;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Real threads take every kind of lock in every way, while another interrupts them and repairs the
 * services. The seed fixes each thread's choices, but not how the threads interleave.
 */
class StressTest {
  private static final int ROUNDS = Integer.getInteger("stress.rounds", 1);
  private static final int MILLIS = Integer.getInteger("stress.millis", 200);
  private static final int CALLERS = Integer.getInteger("stress.callers", 12);

  /** How late a wait may end. The default is for a busy machine. */
  private static final Duration SLACK = Duration.ofMillis(Long.getLong("stress.slack", 5000));

  private static final Duration ENOUGH = Duration.ofSeconds(20);

  enum Ending {
    CALLERS_STOP,
    CLOSE,
    CLOSE_WHEN_IDLE
  }

  private interface Call {
    void run() throws InterruptedException;
  }

  /** A lock, the names that it covers, and how many holders of its own sort it admits. */
  private record Choice(DistributedLock lock, int room, List<String> names) {
    Choice(DistributedLock lock, int room, String... names) {
      this(lock, room, List.of(names));
    }
  }

  private final Queue<Throwable> faults = new ConcurrentLinkedQueue<>();
  private final DelayedBackend delayed = new DelayedBackend(faults);
  private final Map<String, Holders> holders = new ConcurrentHashMap<>();
  private final AtomicInteger holds = new AtomicInteger();
  private final AtomicInteger arrivals = new AtomicInteger();
  private volatile boolean stopped;
  private volatile Ending begun = Ending.CALLERS_STOP;

  static Stream<Arguments> runs() {
    return IntStream.range(0, ROUNDS * 6)
        .mapToObj(seed -> Arguments.of(seed, seed % 2 == 1, Ending.values()[seed % 3]));
  }

  @AfterEach
  void stopNetwork() {
    delayed.network.shutdownNow();
  }

  @ParameterizedTest
  @MethodSource("runs")
  void locksExcludeWaitsEndAndNothingIsLeft(int seed, boolean isDelayed, Ending ending)
      throws InterruptedException {
    List<Engine> engines =
        isDelayed ? List.of(open(delayed), open(delayed)) : List.of(open(new MemoryBackend()));
    List<Thread> callers = new ArrayList<>();
    for (int i = 0; i < CALLERS; i++) {
      Engine engine = engines.get(i % engines.size());
      Random random = new Random(seed * 1000L + i);
      callers.add(repeat("caller " + i, () -> call(engine, random)));
    }
    Random random = new Random(seed);
    Thread repairs =
        repeat(
            "repairs",
            () -> {
              engines.forEach(Engine::repair);
              if (random.nextInt(50) == 0) {
                callers.get(random.nextInt(CALLERS)).interrupt();
                LockSupport.parkNanos(100_000);
              }
            });
    try {
      Thread.sleep(MILLIS);
      soon().until(() -> holds.get() > 50 || !faults.isEmpty());
      begun = ending;
      switch (ending) {
        case CALLERS_STOP -> {}
        case CLOSE -> engines.forEach(Engine::close);
        case CLOSE_WHEN_IDLE -> engines.forEach(Engine::closeWhenIdle);
      }
      stopped = true;
      repairs.join();
      for (Thread caller : callers) {
        assertThat(caller.join(ENOUGH)).as("%s has ended", caller).isTrue();
      }

      assertThat(faults).isEmpty();
      soon()
          .untilAsserted(() -> {
            assertThat(delayed.claims).isEmpty();
            for (String map : List.of("open", "aside", "windows", "directory.queues")) {
              assertThat(engines)
                  .allSatisfy(
                      engine -> assertThat(engine).extracting("queues." + map, MAP).isEmpty());
            }
          });
    } finally {
      stopped = true;
      engines.forEach(Engine::close);
    }
  }

  private static ConditionFactory soon() {
    return await().pollInterval(Duration.ofMillis(5));
  }

  private static Engine open(Backend backend) {
    Threads threads = new Threads();
    return new Engine(
        backend,
        new LockUrl("memory:", Map.of()),
        ServiceThreads.on(threads, new SystemScheduler(threads)),
        List.of());
  }

  private Thread repeat(String name, Runnable step) {
    return Thread.ofPlatform()
        .name(name)
        .daemon()
        .uncaughtExceptionHandler((_, fault) -> faults.add(fault))
        .start(() -> {
          while (!stopped) {
            step.run();
          }
        });
  }

  private void call(Engine engine, Random random) {
    Thread.interrupted();
    Choice choice = choose(engine, random);
    if (random.nextInt(100) == 0) {
      overfillWindow(choice, random);
    } else {
      Duration wait = someWait(random);
      judge(wait, System.nanoTime(), () -> take(engine, choice, wait, random));
    }
  }

  private void judge(Duration wait, long start, Call call) {
    try {
      call.run();
    } catch (LockInterruptedException | InterruptedException _) {
      // The other thread did that.
    } catch (LockTimeoutException e) {
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(wait);
      assertThat(wait).as("%s", e).isLessThan(ENOUGH);
    } catch (LeaseLostException e) {
      if (begun != Ending.CLOSE) {
        assertThat(e).hasMessageContaining("brief");
      }
    } catch (LockUnavailableException e) {
      // A machine that stalls can make even this store too slow.
      if (begun == Ending.CALLERS_STOP && System.nanoTime() - start < 750_000_000) {
        throw e;
      }
    }
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(wait.plus(SLACK));
  }

  private static Duration someWait(Random random) {
    return switch (random.nextInt(3)) {
      case 0 -> Duration.ZERO;
      case 1 -> Duration.ofNanos(random.nextInt(2_000_000));
      default -> ENOUGH;
    };
  }

  private static Choice choose(Engine engine, Random random) {
    return switch (random.nextInt(9)) {
      case 0 -> new Choice(engine.mutex("a"), 1, "a");
      case 1 -> new Choice(engine.fairMutex("a"), 1, "a");
      case 2 -> new Choice(engine.multiLock("b", "a"), 1, "a", "b");
      case 3 -> new Choice(engine.multiLock("b", "c"), 1, "b", "c");
      case 4 -> new Choice(engine.readWriteLock("rw").read(), Integer.MAX_VALUE, "rw");
      case 5 -> new Choice(engine.readWriteLock("rw").write(), 1, "rw");
      case 6 -> new Choice(engine.expiringSemaphore("brief", 2, Duration.ofMillis(1)), 2, "brief");
      default -> new Choice(engine.semaphore("pair", 2), 2, "pair");
    };
  }

  private void take(Engine engine, Choice choice, Duration wait, Random random)
      throws InterruptedException {
    DistributedLock lock = choice.lock;
    switch (random.nextInt(8)) {
      case 0 -> use(choice, lock.acquire(wait));
      case 1 -> lock.tryAcquire(wait).ifPresent(lease -> use(choice, lease));
      case 2 -> use(choice, join(lock.acquireAsync(wait)));
      case 3 -> {
        CompletableFuture<Lease> future = lock.acquireAsync(wait);
        LockSupport.parkNanos(random.nextBoolean() ? 0 : random.nextInt(300_000));
        if (!future.cancel(true)) {
          use(choice, join(future));
        }
      }
      case 4 -> lock.withLock(wait, _ -> lock.withLock(wait, lease -> check(choice, lease)));
      case 5 -> {
        Lock view = lock.asLock();
        if (view.tryLock(wait.toNanos(), NANOSECONDS)) {
          try {
            lock.withLock(wait, lease -> check(choice, lease));
          } finally {
            view.unlock();
          }
        }
      }
      case 6 -> {
        var sides = engine.readWriteLock("rw");
        sides.write().withLock(wait, _ -> sides.read().withLock(ENOUGH, Lease::isValid));
      }
      default -> {
        Latch latch = engine.latch("round " + arrivals.getAndIncrement() / 2, 2);
        latch.countDown();
        latch.await(Duration.ofMillis(1));
      }
    }
  }

  /** Starts more waits than may ask the store, of which some run out and some are cancelled. */
  private void overfillWindow(Choice choice, Random random) {
    List<Runnable> verdicts = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      Duration wait = someWait(random);
      long start = System.nanoTime();
      CompletableFuture<Lease> future = choice.lock.acquireAsync(wait);
      CompletableFuture<Void> used = future.thenAccept(lease -> use(choice, lease));
      if (random.nextInt(4) > 0 || !future.cancel(true)) {
        verdicts.add(() -> judge(wait, start, () -> join(used)));
      }
    }
    verdicts.forEach(Runnable::run);
  }

  private static <T> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void use(Choice choice, Lease lease) {
    try (lease) {
      check(choice, lease);
    }
  }

  private int check(Choice choice, Lease lease) {
    for (String name : choice.names) {
      holders.computeIfAbsent(name, _ -> new Holders()).add(lease, name, choice.room);
    }
    LockSupport.parkNanos(1000);
    return holds.incrementAndGet();
  }

  /** The leases on one name. One that is closed or lost stays invalid, and so drops out. */
  private static final class Holders {
    private final IdentityHashMap<Lease, Integer> rooms = new IdentityHashMap<>();
    private long highest;
    private long highestExclusive;

    synchronized void add(Lease lease, String name, int room) {
      rooms.keySet().removeIf(other -> !other.isValid());
      // This is read last, so it was valid while the others were.
      if (!lease.isValid()) {
        return;
      }
      rooms.put(lease, room);
      assertThat(rooms.values()).as(name).allMatch(admitted -> rooms.size() <= admitted);
      long token = lease.fencingToken(name);
      assertThat(token).as(name).isGreaterThan(room == 1 ? highest : highestExclusive);
      highest = Math.max(highest, token);
      highestExclusive = room == 1 ? token : highestExclusive;
    }
  }
}
