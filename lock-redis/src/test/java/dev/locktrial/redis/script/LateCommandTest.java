package dev.locktrial.redis.script;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.redis.safety.SafetyOptions;
import dev.locktrial.redis.script.Command.Verb;
import dev.locktrial.redis.topology.RedisConnection;
import dev.locktrial.redis.topology.Topology;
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
            Topology.of(new LockUrl(redis.url(), Map.of())).open(redis.primary().address())) {
      SafetyOptions none = new SafetyOptions(Duration.ZERO, Optional.empty(), false);
      LockScript script =
          new LockScript(
              connection,
              new KeySpace("test", ""),
              PATIENCE,
              new SitOut(null, Duration.ZERO),
              none,
              0,
              time -> {});
      script.prepare();
      long earlier = ((Reply.Granted) run(script, Verb.TRY, 0)).sequence();
      long later = ((Reply.Granted) run(script, Verb.TRY, 0)).sequence();

      run(script, giveBack, earlier);
      assertThat(run(script, Verb.RAISE, 0)).isEqualTo(Reply.Found.HELD);

      run(script, giveBack, later);
      assertThat(run(script, Verb.RENEW, 0)).isEqualTo(Reply.Found.NOT_HELD);

      long renewed = ((Reply.Granted) run(script, Verb.TRY, 0)).sequence();
      run(script, Verb.RENEW, 0);
      run(script, giveBack, renewed);
      assertThat(run(script, Verb.RENEW, 0)).isEqualTo(Reply.Found.HELD);
    }
  }

  private static Reply run(LockScript script, Verb verb, long number) throws IOException {
    return script.exchange(List.of(new Command(verb, CLAIM, number)), PATIENCE).get(0);
  }
}
