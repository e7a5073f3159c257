package dev.locktrial.url;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.LockService;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LockUrlTest {
  @Test
  void everyPartIsReadAndOnlyTheAddressIsPrinted() {
    LockUrl url =
        new LockUrl(
            " Redisson:Redis-Sentinel://me:p%3Fa+s@s/@a:1,[::1]/main/2?lease=3S&tls=TRUE\r\n",
            Map.of());
    assertThat(url.scheme()).isEqualTo("redisson:redis-sentinel");
    assertThat(url.addresses(9)).containsExactly(new Address("a", 1), new Address("::1", 9));
    assertThat(url.text("user")).contains("me");
    assertThat(url.text("password")).contains("p?a+s@s/");
    assertThat(url.duration("lease")).contains(Duration.ofSeconds(3));
    assertThat(url.flag("tls")).isTrue();
    assertThat(url).hasToString("redisson:redis-sentinel://a:1,[::1]/main/2");
  }

  @Test
  void aBuilderOptionOverridesTheUrl() {
    assertThat(new LockUrl("memory:?lease=1s", Map.of("lease", "2s")).text("lease")).contains("2s");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mongo://localhost | Unknown lock URL scheme 'mongo'. Valid schemes: memory",
        "memory:?leese=1s | Unknown option 'leese' for memory. Valid options: keepLatches, lease",
        "memory:?lease=10 | lease must be a whole number and a unit",
        "memory:?lease=0s | lease must be from 100ms to 24h",
        "memory:?lease=1s&lease=2s | lease is given twice",
        "memory://shared | no two services share its locks",
        "localhost:6379 | it should look like redis://host:6379",
      })
  void aMistakeIsNamedWithTheValidChoices(String url, String message) {
    assertThatThrownBy(() -> LockService.connect(url))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://:hunter2%@host",
        "redis://:hunter2",
        "redis://me:hunter2?x@host",
        "redis://me:1?hunter2=x@host",
        "redis://me:1?hunter2=x&y=z@host",
        "redis://host?password=a&hunter2=b",
        "redis://host?password=a&hunter2",
        "jdbc:postgresql://host/shop&user=me&password=hunter2",
        "jdbc:postgresql://host/shop?user=me;password=hunter2",
        "redis:/:hunter2@host",
        "me:hunter2@host:6379",
        "redis://:hunter2@host:99999",
      })
  void noErrorQuotesAPassword(String text) {
    assertThatThrownBy(
            () -> {
              LockUrl url = new LockUrl(text, Map.of());
              url.requireOptionsAmong(Set.of("user", "password"));
              url.addresses(1);
            })
        .isInstanceOf(IllegalArgumentException.class)
        .hasNoCause()
        .hasMessageNotContaining("hunter2");
  }
}
