package dev.locktrial.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeysTest {
  @Test
  void keysAreThoseThatStoresAlreadyHold() {
    assertThat(Keys.of("sku:4.2_a-b")).isEqualTo("sku:4.2_a-b");
    assertThat(Keys.of("../é %")).isEqualTo("%002e.%002f%00e9%0020%0025");
    assertThat(Keys.of("a".repeat(201)))
        .isEqualTo(
            "a".repeat(100) + "#a92efd82109373e58f9a2056dee01e807e216ce6075f7051207c0a9f7d666e50");
  }

  @Test
  void differentNamesGetDifferentShortAndPlainKeys() {
    Random random = new Random(1);
    String alphabet = "a.%0025#/\0\uD800";
    Map<String, String> names = new HashMap<>();
    for (int i = 0; i < 20_000; i++) {
      StringBuilder name = new StringBuilder("x".repeat(random.nextBoolean() ? 0 : 190));
      random
          .ints(1 + random.nextInt(6), 0, alphabet.length())
          .forEach(c -> name.append(alphabet.charAt(c)));
      String key = Keys.of(name.toString());
      assertThat(key).matches("[\\w:%#-][\\w:.%#-]{0,199}");
      assertThat(names.computeIfAbsent(key, _ -> name.toString())).isEqualTo(name.toString());
    }
  }
}
