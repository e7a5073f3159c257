package dev.locktrial.trial;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.encoding.ModeCodes;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.StoreEvents;
import dev.locktrial.support.Threads;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.RedisCommand;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * Runs the same random requests through the rule in Java, Lua and SQL, and on ZooKeeper. It also
 * starts Lua and SQL from stored lines that no requests could have made.
 */
@Tag("servers")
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
      end\
      """;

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
      compare(zooKeeper.url() + "?sitOut=0s", null);
    }
  }

  @Test
  void luaIsSafeFromAnyStoredLine() {
    try (Cluster redis = Clusters.redis()) {
      Node server = redis.primary();
      playFromAnyLine(
          redis.url() + "?sitOut=0s",
          row ->
              RedisCommand.send(
                  server,
                  "APPEND",
                  "locktrial:lock:" + row.claim.key(),
                  "%s %s %d 0 1 %d\n"
                      .formatted(
                          row.claim.id(), ModeCodes.of(row.claim.mode()), row.token, row.expires)),
          key ->
              Objects.toString(RedisCommand.send(server, "GET", "locktrial:lock:" + key), "")
                  .lines()
                  .toList());
    }
  }

  @Test
  void sqlIsSafeFromAnyStoredLine() {
    try (Cluster postgres = Clusters.postgres();
        SingleConnectionDataSource connection =
            new SingleConnectionDataSource(postgres.url(), true)) {
      JdbcTemplate admin = new JdbcTemplate(connection);
      playFromAnyLine(
          postgres.url() + "&sitOut=0s",
          row ->
              admin.update(
                  "insert into locktrial.locktrial_claim values (?, ?, ?, ?, nullif(?, 0), 0, now(), to_timestamp(? / 1000))",
                  row.claim.key(),
                  row.claim.id(),
                  ModeCodes.of(row.claim.mode()),
                  row.position,
                  row.token,
                  row.expires),
          key ->
              admin.queryForList(
                  "select concat_ws(' ', id, mode, coalesce(token, 0)) from locktrial.locktrial_claim where key = ?",
                  String.class,
                  key));
    }
  }

  /**
   * Holders and waiters stand in any order, with any modes, and some have expired. Whoever is given
   * a token must fit beside every stored holder. That includes the expired ones, which would hold
   * again on a successor whose clock is behind.
   *
   * @param read gives a lock's rows, each of which starts with "id mode token"
   */
  private static void playFromAnyLine(
      String url, Consumer<Row> plant, Function<String, List<String>> read) {
    int grants = 0;
    try (Store store = open(url, new Clock())) {
      for (int seed = 0; seed < 120; seed++) {
        Random random = new Random(seed);
        List<Claim> claims = plantLine(random, seed, plant);
        Set<Holder> before = holders(read.apply(claims.get(0).key()));
        for (int step = 0; step < 10; step++) {
          Claim claim = pick(random, claims);
          Request request = request(pick(random, operations(claim, true)), claim);
          Reply reply = store.send(request).join();
          Set<Holder> after = holders(read.apply(claim.key()));
          String where = "seed %d, step %d: %s, from %s".formatted(seed, step, request, before);
          if (reply instanceof Reply.Granted granted) {
            assertThat(after)
                .as(where)
                .contains(new Holder(claim.id(), ModeCodes.of(claim.mode()), granted.sequence()));
          }
          for (Holder holder : after) {
            if (!before.contains(holder)) {
              grants++;
              assertThat(after).as(where).allMatch(other -> other.mode.equals(holder.mode));
              assertThat(after).as(where).hasSizeLessThanOrEqualTo(holder.room());
            }
          }
          before = after;
        }
      }
    }
    assertThat(grants).isGreaterThan(120);
  }

  /** Gives five claims on a new lock, most of which it has stored. */
  private static List<Claim> plantLine(Random random, int seed, Consumer<Row> plant) {
    String kind = List.of("m", "m#rw", "m#permits").get(seed % 3);
    List<Claim> claims = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      Claim claim = new Claim(kind, seed + kind, "abc-" + i, pick(random, MODES.get(kind)), null);
      claims.add(claim);
      if (random.nextInt(4) > 0) {
        long token = random.nextInt(3) == 0 ? 1 + random.nextInt(1000) : 0;
        long expires =
            System.currentTimeMillis() + (random.nextInt(3) == 0 ? -1 : 1) * STEP.toMillis();
        plant.accept(new Row(claim, random.nextInt(3) * 1_000_000L, token, expires));
      }
    }
    return claims;
  }

  private static Set<Holder> holders(List<String> rows) {
    return rows.stream()
        .map(row -> row.split(" ", -1))
        .map(fields -> new Holder(fields[0], fields[1], Long.parseLong(fields[2])))
        .filter(holder -> holder.token > 0)
        .collect(Collectors.toSet());
  }

  private static Request request(Operation operation, Claim claim) {
    return new Request(operation, claim, System.nanoTime() + PATIENCE.toNanos(), false);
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
      // A writer that has a lease, as one that downgrades must, never asks to be granted again.
      boolean sponsors = claims.stream().anyMatch(reader -> claim.id().equals(reader.sponsor()));
      Operation operation =
          pick(
              random,
              sponsors
                  ? List.of(Operation.RENEW, Operation.RELEASE)
                  : operations(claim, granted.contains(claim)));
      Request request = request(operation, claim);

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

  /** A stored claim. A waiter's token is zero. */
  private record Row(Claim claim, long position, long token, long expires) {}

  private record Holder(String id, String mode, long token) {
    int room() {
      return mode.equals("r") ? Integer.MAX_VALUE : ModeCodes.parse(mode).count();
    }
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
