package dev.locktrial.redis;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.redis.Command.Verb;
import dev.locktrial.sitout.SitOut;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Mode;
import dev.locktrial.spi.Reply;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A command can arrive long after its connection timed out, and after its successors. */
@Tag("servers")
class LateCommandTest {
  private static final Claim CLAIM = new Claim("phone", "phone", "a-1", Mode.EXCLUSIVE, null);

  @ParameterizedTest
  @EnumSource(names = {"YIELD", "DROP"})
  void givingAGrantBackUndoesNeitherALaterGrantNorARenewal(Verb giveBack) throws IOException {
    try (Cluster redis = Clusters.redis();
        RedisConnection connection =
            RedisConnection.open(
                redis.primary().address(),
                Access.of(new LockUrl("redis://unused", Map.of()), ""),
                PATIENCE)) {
      Protections none = new Protections(Duration.ZERO, Optional.empty(), false);
      ScriptWire wire =
          new ScriptWire(
              connection,
              new KeySpace("test", ""),
              PATIENCE,
              new SitOut(null, Duration.ZERO),
              none,
              0,
              time -> {});
      wire.prepare();
      long earlier = ((Reply.Granted) run(wire, Verb.TRY, 0)).sequence();
      long later = ((Reply.Granted) run(wire, Verb.TRY, 0)).sequence();

      run(wire, giveBack, earlier);
      assertThat(run(wire, Verb.RAISE, 0)).isEqualTo(Reply.Found.HELD);

      run(wire, giveBack, later);
      assertThat(run(wire, Verb.RENEW, 0)).isEqualTo(Reply.Found.NOT_HELD);

      long renewed = ((Reply.Granted) run(wire, Verb.TRY, 0)).sequence();
      run(wire, Verb.RENEW, 0);
      run(wire, giveBack, renewed);
      assertThat(run(wire, Verb.RENEW, 0)).isEqualTo(Reply.Found.HELD);
    }
  }

  private static Reply run(ScriptWire wire, Verb verb, long number) throws IOException {
    return wire.exchange(List.of(new Command(verb, CLAIM, number)), PATIENCE).get(0);
  }
}
