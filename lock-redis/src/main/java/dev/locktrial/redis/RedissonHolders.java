package dev.locktrial.redis;

import dev.locktrial.inspect.Claimant;
import dev.locktrial.spi.StoreContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.Protocol;

/** Reads who holds {@code RLock}s, whether through Locktrial or through Redisson itself. */
final class RedissonHolders {
  /** A client's id and a thread's. Nothing else tells a lock from any other hash. */
  private static final Pattern OWNER = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}+){4}:-?\\d+");

  private RedissonHolders() {}

  static List<Claimant> of(Topology topology, Optional<String> name) throws IOException {
    Set<Claimant> found = new LinkedHashSet<>();
    if (name.isPresent()) {
      try (RedisConnection master = topology.openMasterOf(name.get())) {
        found.addAll(among(master, List.of(name.get())));
      }
    } else {
      for (Topology.Master each : topology.masters()) {
        try (RedisConnection master =
            RedisConnection.open(each.address(), topology.access(), StoreContext.CONNECT_TIMEOUT)) {
          master.scan("TYPE", "hash", keys -> found.addAll(among(master, keys)));
        }
      }
    }
    StoredLines.of(topology, RedissonTurns.PREFIX, name).stream()
        .filter(claim -> !claim.holds())
        .forEach(found::add);
    return Stream.concat(
            found.stream(), StoredLines.of(topology, KeySpace.USUAL_PREFIX, name).stream())
        .toList();
  }

  /** Sizes first, so that no large hash of the application's is ever fetched. */
  private static List<Claimant> among(RedisConnection master, List<String> keys) {
    List<Object> sizes = master.callEach(Protocol.Command.HLEN, keys);
    List<String> single =
        IntStream.range(0, keys.size())
            .filter(i -> sizes.get(i).equals(1L))
            .mapToObj(keys::get)
            .toList();
    List<Object> fields = master.callEach(Protocol.Command.HKEYS, single);
    List<Claimant> holders = new ArrayList<>();
    for (int i = 0; i < single.size(); i++) {
      if (fields.get(i) instanceof List<?> names
          && names.size() == 1
          && OWNER.matcher(RedisConnection.text(names.get(0))).matches()) {
        holders.add(
            Claimant.foreign(
                single.get(i), true, "Redisson " + RedisConnection.text(names.get(0)), 0));
      }
    }
    return holders;
  }
}
