package dev.locktrial.trial;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.LockUrl;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.StoreEvents;
import dev.locktrial.spi.Threads;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.RedisCommand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs the same random requests through the rule in Java, Lua and SQL, and on ZooKeeper. */
class AdmissionRuleTest {
  private static final Duration TERM = Duration.ofHours(1);

  /** Two of these outlast a term, and one does not. Real time is nothing beside it. */
  private static final Duration STEP = Duration.ofMinutes(35);

  private static final String AGE_LINES =
      """
      for _, key in ipairs(redis.call('KEYS', '*:lock:*')) do
        local aged = string.gsub(redis.call('GET', key), '(%d+)\\n',
          function(expires) return string.format('%d\\n', expires - ARGV[1]) end)
        redis.call('SET', key, aged, 'KEEPTTL')
      end""";

  private static final Map<String, List<Mode>> MODES =
      Map.of(
          "m", List.of(Mode.EXCLUSIVE, Mode.FAIR),
          "m#rw", List.of(Mode.READ, Mode.READ, Mode.WRITE),
          "m#permits", counts(Mode.Rule.PERMIT, 2, 2, 2, 2, 3),
          "m#latch", counts(Mode.Rule.LATCH, 4, 4, 4, 4, 5));

  private final Clock clock = new Clock();
  private final Set<String> answers = new HashSet<>();

  @Test
  void luaAgreesWithJava() {
    try (Cluster redis = Clusters.redis()) {
      String millis = Long.toString(STEP.toMillis());
      compare(
          redis.url() + "?sitOut=0s",
          () -> RedisCommand.send(redis.primary(), "EVAL", AGE_LINES, "0", millis));
    }
  }

  @Test
  void sqlAgreesWithJava() {
    try (Cluster postgres = Clusters.postgres()) {
      compare(postgres.url() + "&sitOut=0s", () -> postgres.primary().moveExpiries(STEP));
    }
  }

  /** Its claims last as long as their session, so no time passes here. */
  @Test
  void zooKeeperAgreesWithJava() {
    try (Cluster zooKeeper = Clusters.zooKeeperStandalone()) {
      compare(zooKeeper.url(), null);
    }
  }

  private void compare(String url, Runnable age) {
    try (Store reference = open("memory:", clock);
        Store other = open(url, new Clock())) {
      for (int seed = 0; seed < 12; seed++) {
        play(seed, reference, other, age);
      }
    }
    assertThat(answers)
        .contains(
            "Granted", "Busy", "HELD", "NOT_HELD", "Disagreed[count=2]", "Remaining[arrivals=0]");
  }

  private void play(int seed, Store reference, Store other, Runnable age) {
    Random random = new Random(seed);
    List<Claim> claims = new ArrayList<>();
    Set<Claim> granted = new HashSet<>();
    String key = new TreeSet<>(MODES.keySet()).stream().toList().get(seed % MODES.size());
    for (int step = 0; step < 250; step++) {
      if (age != null && random.nextInt(25) == 0) {
        clock.skipped += STEP.toNanos();
        age.run();
      }
      if (claims.size() < 6) {
        Mode mode = pick(random, MODES.get(key));
        String sponsor =
            claims.stream()
                .filter(claim -> granted.contains(claim) && claim.mode().equals(Mode.WRITE))
                .filter(claim -> mode.equals(Mode.READ) && random.nextBoolean())
                .map(Claim::id)
                .findFirst()
                .orElse(null);
        claims.add(new Claim(key, seed + key, "abc-" + (1000 * seed + step), mode, sponsor));
      }
      Claim claim = pick(random, claims);
      Operation operation = pick(random, operations(claim, granted.contains(claim)));
      Request request =
          new Request(operation, claim, System.nanoTime() + PATIENCE.toNanos(), false);

      String expected = gist(reference.send(request).join());
      String actual = gist(other.send(request).join());

      // A store may already have passed the lock to a waiter, which the engine never asks about.
      if (operation != Operation.RELEASE || (granted.contains(claim) && !key.endsWith("latch"))) {
        assertThat(actual).as("seed %d, step %d: %s", seed, step, request).isEqualTo(expected);
      }
      answers.add(expected);
      if (expected.equals("Granted")) {
        granted.add(claim);
      } else if (operation == Operation.RELEASE || !expected.equals("HELD")) {
        granted.remove(claim);
      }
      if (operation == Operation.RELEASE) {
        claims.remove(claim);
      }
    }
  }

  private static List<Operation> operations(Claim claim, boolean holds) {
    if (claim.mode().rule() == Mode.Rule.LATCH) {
      return List.of(
          Operation.QUEUE, Operation.TRY, Operation.RELEASE, Operation.ARRIVE, Operation.COUNT);
    }
    return List.of(
        Operation.QUEUE,
        Operation.QUEUE,
        Operation.TRY,
        Operation.RELEASE,
        holds ? Operation.RENEW : Operation.QUEUE);
  }

  private static String gist(Reply reply) {
    return reply instanceof Reply.Granted || reply instanceof Reply.Busy
        ? reply.getClass().getSimpleName()
        : reply.toString();
  }

  private static Store open(String text, Clock clock) {
    LockUrl url = new LockUrl(text, Map.of("keepLatches", "8000h"));
    Backend backend =
        ServiceLoader.load(Backend.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(each -> each.schemes().contains(url.scheme()))
            .findFirst()
            .orElseThrow();
    return backend.open(new StoreContext(url, "abc", TERM, new Unheard(), clock, new Threads()));
  }

  private static List<Mode> counts(Mode.Rule rule, int... counts) {
    return IntStream.of(counts).mapToObj(count -> new Mode(rule, count)).toList();
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Real time, and what has been skipped. No timer is due within a test. */
  private static final class Clock implements Scheduler {
    long skipped;

    @Override
    public long now() {
      return System.nanoTime() + skipped;
    }

    @Override
    public Timer at(long time, Runnable task) {
      return () -> {};
    }
  }

  private static final class Unheard implements StoreEvents {
    @Override
    public void wake(String claimId) {}

    @Override
    public void granted(String claimId, Reply.Granted grant, long askedAt) {}

    @Override
    public void wakeAll() {}

    @Override
    public void lost(String claimId, String reason) {}
  }
}
