package dev.locktrial.redis.script;

import dev.locktrial.encoding.ModeCodes;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.redis.topology.ClusterTopology;
import dev.locktrial.redis.topology.RedisConnection;
import dev.locktrial.redis.topology.Topology;
import dev.locktrial.spi.Keys;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import redis.clients.jedis.Protocol;

/** Reads the queues that the lock script keeps, with plain commands, so that nothing is written. */
public final class StoredQueues {
  private static final String FORMAT = LockScript.constant("FORMAT");

  /** A Lua pattern has a percent sign where a regular expression has a backslash. */
  private static final Pattern ROW = Pattern.compile(LockScript.constant("ROW").replace('%', '\\'));

  /** A claim, with the sequence of its grant or zero. */
  public record Row(String key, String id, String mode, long sequence, long arrived) {
    public Claimant claimant(long agreedSequence) {
      return Claimant.stored(key, ModeCodes.parse(mode), id, arrived, agreedSequence);
    }
  }

  private StoredQueues() {}

  public static List<Claimant> of(Topology topology, String prefix, Optional<String> name)
      throws IOException {
    return rows(topology, prefix, name).stream().map(row -> row.claimant(row.sequence)).toList();
  }

  /** The claims that have not expired, on every lock or on those of one name. */
  public static List<Row> rows(Topology topology, String prefix, Optional<String> name)
      throws IOException {
    Map<Address, List<KeySpace>> byMaster = new LinkedHashMap<>();
    for (String tag : topology.shardTags()) {
      KeySpace space = new KeySpace(prefix, tag);
      Address master = topology.masterOf(space.state()).address();
      byMaster.computeIfAbsent(master, _ -> new ArrayList<>()).add(space);
    }
    String anyLock =
        new KeySpace(prefix, topology instanceof ClusterTopology ? "{*}:" : "").lock("*");
    List<Row> rows = new ArrayList<>();
    for (var entry : byMaster.entrySet()) {
      try (RedisConnection master = topology.open(entry.getKey())) {
        Set<String> scanned = new LinkedHashSet<>();
        if (name.isEmpty()) {
          master.scan("MATCH", anyLock, scanned::addAll);
        }
        for (KeySpace space : entry.getValue()) {
          requireKnownFormat(master, space);
          Stream<String> keys =
              name.isPresent()
                  ? Keys.ofEveryKind(name.get()).stream().map(space::lock)
                  : scanned.stream().filter(key -> key.startsWith(space.lock("")));
          keys.gather(Gatherers.windowFixed(1000)).forEach(page -> read(master, space, page, rows));
        }
      }
    }
    return rows;
  }

  private static void requireKnownFormat(RedisConnection master, KeySpace space)
      throws IOException {
    if (master.call(Protocol.Command.HGET, space.state(), "format") instanceof byte[] format
        && !RedisConnection.text(format).equals(FORMAT)) {
      throw new IOException(
          "%s has format %s, and this release of Locktrial knows only %s"
              .formatted(space.state(), RedisConnection.text(format), FORMAT));
    }
  }

  private static void read(
      RedisConnection master, KeySpace space, List<String> keys, List<Row> rows) {
    long now = master.timeMillis();
    List<?> queues = (List<?>) master.call(Protocol.Command.MGET, keys.toArray(String[]::new));
    for (int i = 0; i < keys.size(); i++) {
      String key = keys.get(i).substring(space.lock("").length());
      Matcher row = ROW.matcher(queues.get(i) == null ? "" : RedisConnection.text(queues.get(i)));
      while (row.find()) {
        long sequence = Long.parseLong(row.group(3));
        long arrived = Long.parseLong(row.group(5));
        long expires = Long.parseLong(row.group(6));
        if (expires > now) {
          rows.add(new Row(key, row.group(1), row.group(2), sequence, arrived));
        }
      }
    }
  }
}
