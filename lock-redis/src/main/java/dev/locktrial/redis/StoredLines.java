package dev.locktrial.redis;

import dev.locktrial.encoding.ModeCodes;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.spi.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisException;

/** Reads the lines of claims that the lock script keeps, without running it. */
final class StoredLines {
  private static final Pattern ROW = Pattern.compile("(\\S+) (\\S+) (\\d+) \\d+ (\\d+) (\\d+)\n");
  private static final String FORMAT = "1";

  /** A claim, with the sequence of its grant or zero. */
  private record Row(String key, String id, String mode, long sequence, long arrived) {
    Claimant claimant(long agreedSequence) {
      return Claimant.stored(key, ModeCodes.parse(mode), id, arrived, agreedSequence);
    }
  }

  private StoredLines() {}

  static List<Claimant> of(Topology topology, String prefix, Optional<String> name)
      throws IOException {
    return rows(topology, prefix, name).stream().map(row -> row.claimant(row.sequence)).toList();
  }

  /**
   * A claim holds if a majority of the nodes say so. Its token is the one that most of them have.
   */
  static List<Claimant> ofQuorum(List<Topology.Single> nodes, String prefix, Optional<String> name)
      throws IOException {
    int quorum = RedlockNodes.quorum(nodes.size());
    Map<String, List<Row>> byClaim = new LinkedHashMap<>();
    int silent = 0;
    for (Topology node : nodes) {
      try {
        rows(node, prefix, name)
            .forEach(row -> byClaim.computeIfAbsent(row.id, id -> new ArrayList<>()).add(row));
      } catch (IOException | JedisException e) {
        if (nodes.size() - ++silent < quorum) {
          throw new IOException("a majority of the nodes cannot be read", e);
        }
      }
    }
    List<Claimant> claimants = new ArrayList<>();
    for (List<Row> copies : byClaim.values()) {
      List<Long> votes =
          copies.stream().map(Row::sequence).filter(sequence -> sequence > 0).toList();
      // A silent node may have been part of its majority.
      boolean holds = votes.size() + silent >= quorum;
      claimants.add(
          copies
              .get(0)
              .claimant(
                  holds
                      ? Collections.max(
                          votes,
                          Comparator.comparingInt(vote -> Collections.frequency(votes, vote)))
                      : 0));
    }
    return claimants;
  }

  private static List<Row> rows(Topology topology, String prefix, Optional<String> name)
      throws IOException {
    List<Row> rows = new ArrayList<>();
    for (String tag : topology.shardTags()) {
      KeySpace space = new KeySpace(prefix, tag);
      try (RedisConnection master = topology.openMasterOf(space.state())) {
        if (master.call(Protocol.Command.HGET, space.state(), "format") instanceof byte[] format
            && !RedisConnection.text(format).equals(FORMAT)) {
          throw new IOException(
              space.state()
                  + " has format "
                  + RedisConnection.text(format)
                  + ", and this release of Locktrial knows only "
                  + FORMAT);
        }
        Set<String> seen = new HashSet<>();
        Consumer<List<String>> read =
            keys -> rows.addAll(read(master, space, keys.stream().filter(seen::add).toList()));
        if (name.isPresent()) {
          read.accept(Keys.ofEveryKind(name.get()).stream().map(space::lock).toList());
        } else {
          master.scan("MATCH", space.lock("*"), read);
        }
      }
    }
    return rows;
  }

  private static List<Row> read(RedisConnection master, KeySpace space, List<String> keys) {
    List<Row> rows = new ArrayList<>();
    if (keys.isEmpty()) {
      return rows;
    }
    long now = master.timeMillis();
    List<?> lines = (List<?>) master.call(Protocol.Command.MGET, keys.toArray(String[]::new));
    for (int i = 0; i < keys.size(); i++) {
      String key = keys.get(i).substring(space.lock("").length());
      Matcher row = ROW.matcher(lines.get(i) == null ? "" : RedisConnection.text(lines.get(i)));
      while (row.find()) {
        if (Long.parseLong(row.group(5)) > now) {
          rows.add(
              new Row(
                  key,
                  row.group(1),
                  row.group(2),
                  Long.parseLong(row.group(3)),
                  Long.parseLong(row.group(4))));
        }
      }
    }
    return rows;
  }
}
