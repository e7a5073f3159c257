package dev.locktrial.redis.topology;

import static redis.clients.jedis.Protocol.Command.CLUSTER;

import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.util.JedisClusterCRC16;

/** A Redis Cluster. Locks live in sixteen slots, spread evenly so that every master has some. */
public final class ClusterTopology implements Topology {
  private static final int SLOTS = 16_384;
  private static final int SHARDS = 16;
  private static final Pattern ENDPOINT = Pattern.compile("([^@]*):(\\d+)@\\d+(?:,([^,=]*))?.*");

  /** A row of the reply to {@code CLUSTER NODES}. */
  private record Member(String id, Address address, String masterId, List<String> slots) {
    boolean serves(int slot) {
      return slots.stream()
          .filter(range -> !range.startsWith("["))
          .map(range -> range.split("-", 2))
          .anyMatch(ends ->
              Integer.parseInt(ends[0]) <= slot && slot <= Integer.parseInt(ends[ends.length - 1]));
    }
  }

  public final List<Address> seeds;
  private final ConnectionOptions options;
  private final MasterLocator locator = new MasterLocator();
  private volatile List<Address> known;

  ClusterTopology(LockUrl url) {
    if (!url.path().isEmpty()) {
      throw new IllegalArgumentException("Malformed lock URL: redis-cluster:// takes no path");
    }
    seeds = url.addresses(DEFAULT_PORT);
    known = seeds;
    options = ConnectionOptions.of(url, "");
  }

  @Override
  public ConnectionOptions options() {
    return options;
  }

  /** For each sixteenth of the slots, the smallest number that hashes into it. */
  @Override
  public List<String> shardTags() {
    return IntStream.range(0, SHARDS)
        .mapToObj(shard ->
            Stream.iterate(0, number -> number + 1)
                .map(number -> "{" + number + "}:")
                .filter(tag -> JedisClusterCRC16.getSlot(tag) / (SLOTS / SHARDS) == shard)
                .findFirst()
                .orElseThrow())
        .toList();
  }

  @Override
  public Master masterOf(String key, Duration timeout) throws IOException {
    int slot = JedisClusterCRC16.getSlot(key);
    return locator.ask(known, timeout, (node, share) -> ask(node, slot, share));
  }

  @Override
  public boolean includes(Address server, Duration timeout) throws IOException {
    return locator.ask(seeds, timeout, this::members).stream()
        .anyMatch(member -> member.address.equals(server));
  }

  private List<Member> members(Address node, Duration timeout) throws IOException {
    List<Member> members;
    try (RedisConnection connection = open(node, timeout)) {
      // CLUSTER SLOTS would leave out failed replicas, which still count towards the majority.
      String table = RedisConnection.text(connection.call(CLUSTER, "NODES"));
      members = table.lines().map(row -> member(row, node)).toList();
    }
    if (members.stream().allMatch(member -> member.slots.isEmpty())) {
      throw new IOException(node + " knows no master of any slot");
    }
    known =
        Stream.concat(seeds.stream(), members.stream().map(Member::address))
            .filter(address -> address.port() > 0)
            .distinct()
            .toList();
    return members;
  }

  private Master ask(Address node, int slot, Duration timeout) throws IOException {
    List<Member> members = members(node, timeout);
    Member master =
        members.stream()
            .filter(member -> member.serves(slot))
            .findFirst()
            .orElseThrow(() -> new IOException(node + " knows no master of slot " + slot));
    long replicas = members.stream().filter(other -> other.masterId.equals(master.id)).count();
    return new Master(master.address, (int) replicas);
  }

  private Member member(String row, Address asked) {
    List<String> fields = Arrays.asList(row.split(" ", -1));
    Matcher endpoint = ENDPOINT.matcher(fields.get(1));
    if (!endpoint.matches()) {
      throw new IllegalStateException("Cannot read this line of CLUSTER NODES: " + row);
    }
    // Certificates are mostly issued for names, so with TLS an announced name comes first.
    String name = endpoint.group(3);
    String host =
        options.tls() != null && name != null && !name.isEmpty() ? name : endpoint.group(1);
    return new Member(
        fields.get(0),
        new Address(host.isEmpty() ? asked.host() : host, Integer.parseInt(endpoint.group(2))),
        fields.get(3),
        fields.subList(8, fields.size()));
  }
}
