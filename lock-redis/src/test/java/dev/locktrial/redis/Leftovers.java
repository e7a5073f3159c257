package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.RedisCommand;
import java.time.Duration;
import java.util.List;

/** Looks on every node for what two idle services should not have left there. */
final class Leftovers {
  private Leftovers() {}

  static void assertNone(Cluster cluster, Duration within) {
    for (Node node : cluster.nodes()) {
      // One channel for each open service, however many names it has waited for.
      assertThat(list(node, "PUBSUB", "CHANNELS"))
          .as("channels on %s", node)
          .filteredOn(channel -> !channel.startsWith("__sentinel__"))
          .hasSizeLessThan(3);
      // The state has one key, or on a Cluster one for each hash tag.
      eventually()
          .atMost(within)
          .untilAsserted(() ->
              assertThat(list(node, "KEYS", "*"))
                  .as("keys on %s", node)
                  .allMatch(key -> key.matches("locktrial:(\\{.*})?:?state")));
    }
  }

  private static List<String> list(Node node, String... command) {
    return ((List<?>) RedisCommand.send(node, command)).stream().map(String::valueOf).toList();
  }
}
