package dev.locktrial.redis.redisson;

import dev.locktrial.inspect.Claimant;
import dev.locktrial.redis.script.KeySpace;
import dev.locktrial.redis.script.StoredQueues;
import dev.locktrial.redis.topology.RedisConnection;
import dev.locktrial.redis.topology.Topology;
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
  /** Only its one field, a client's id and a thread's, tells a lock from any other hash. */
  private static final Pattern OWNER = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}+){4}:-?\\d+");

  private RedissonHolders() {}

  static List<Claimant> of(Topology topology, Optional<String> name) throws IOException {
    Set<Claimant> found = new LinkedHashSet<>();
    if (name.isPresent()) {
      try (RedisConnection master = topology.open(topology.masterOf(name.get()).address())) {
        found.addAll(among(master, List.of(name.get())));
      }
    } else {
      for (Topology.Master each : topology.masters()) {
        try (RedisConnection master = topology.open(each.address())) {
          master.scan("TYPE", "hash", keys -> found.addAll(among(master, keys)));
        }
      }
    }
    StoredQueues.of(topology, RedissonQueue.PREFIX, name).stream()
        .filter(claim -> !claim.holds())
        .forEach(found::add);
    return Stream.concat(
            found.stream(), StoredQueues.of(topology, KeySpace.USUAL_PREFIX, name).stream())
        .toList();
  }

  /** Reads the sizes first, so that no large hash of the application's is ever fetched. */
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
      String owner =
          fields.get(i) instanceof List<?> names && names.size() == 1
              ? RedisConnection.text(names.getFirst())
              : "";
      if (OWNER.matcher(owner).matches()) {
        holders.add(Claimant.foreign(single.get(i), true, "Redisson " + owner, 0));
      }
    }
    return holders;
  }
}
