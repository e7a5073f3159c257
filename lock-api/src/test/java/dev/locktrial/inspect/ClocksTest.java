package dev.locktrial.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ClocksTest {
  private final Clocks clocks = new Clocks();

  private Finding read(String server, long offsetMillis) {
    return clocks.read(server, () -> System.currentTimeMillis() + offsetMillis);
  }

  @Test
  void serversFurtherApartThanTheSitOutAreUnsafe() {
    assertThat(read("a", 0).level()).isEqualTo(Finding.Level.OK);
    assertThat(read("b", -7000).detail()).contains("behind");
    assertThat(clocks.spread(Duration.ofSeconds(10))).isEmpty();

    assertThat(read("c", 7000).level()).isEqualTo(Finding.Level.WARNING);
    assertThat(clocks.spread(Duration.ofSeconds(10)).orElseThrow())
        .returns(Finding.Level.UNSAFE, Finding::level)
        .returns("c", Finding::server);
  }
}
