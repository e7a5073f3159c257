package dev.locktrial.trial.release;

import static dev.locktrial.trial.release.Distribution.FULL;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Tag("distribution")
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class SaleIT {
  private static final List<String> BACKENDS =
      List.of("redis", "redisson", "redlock", "zookeeper", "postgres", "postgres-advisory");

  @TempDir Path out;

  private JsonNode sale(String arguments) throws Exception {
    Distribution.Ended sale =
        FULL.run(
            Stream.concat(Stream.of("sale", "--out=" + out), Stream.of(arguments.split(" ")))
                .toArray());
    assertThat(sale.status()).as(sale.err()).isZero();
    return new JsonMapper().readTree(out.resolve("sale.json"));
  }

  private static void assertSoldExactly(JsonNode sale, int stock) {
    assertThat(
            Stream.of("sold", "remaining", "oversold", "unanswered")
                .map(field -> sale.required(field).asInt()))
        .as("%s", sale)
        .containsExactly(stock, 0, 0, 0);
    assertThat(sale.path("instances").findValues("requests"))
        .hasSize(3)
        .allMatch(requests -> requests.asInt() > 0);
  }

  @Test
  void aFencedShopThatIsPausedBeforeItsWriteOversellsNothing() throws Exception {
    JsonNode sale =
        sale("--lock=postgres --stock-in=postgres --stock=200 --fault=holder-pause --term=3s");

    assertSoldExactly(sale, 200);
    assertThat(sale.path("requests").asInt()).isEqualTo(300);
    assertThat(sale.path("retries").asInt()).isPositive();
  }

  @Test
  void theSamePauseOversellsUnderALockWithNoToken() throws Exception {
    JsonNode sale =
        sale(
            "--lock=setnx-watchdog --instances=2 --stock=200 --fault=holder-pause --term=2s --warm-up=0");

    assertThat(sale.path("oversold").asInt()).as("%s", sale).isPositive();
  }

  static Stream<String> everyBackendAndFault() {
    return BACKENDS.stream()
        .flatMap(lock ->
            Stream.of("none", "holder-crash", "holder-pause")
                .map(fault -> "--lock=" + lock + " --fault=" + fault));
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("everyBackendAndFault")
  void eachBackendSellsExactlyItsStock(String arguments) throws Exception {
    assertSoldExactly(sale(arguments + " --stock=20 --rounds=3"), 20);
    assertSoldExactly(sale(arguments + " --stock=5000 --rounds=60"), 5000);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"none", "synchronized", "setnx-unique-key"})
  void aLockThatExcludesNoOtherShopOversells(String lock) throws Exception {
    assertThat(sale("--lock=" + lock + " --stock=5000 --rounds=60").path("oversold").asInt())
        .isPositive();
  }
}
