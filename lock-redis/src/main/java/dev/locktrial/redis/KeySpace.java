package dev.locktrial.redis;

import dev.locktrial.spi.Claim;
import dev.locktrial.url.LockUrl;

/**
 * The names of one shard's keys and channels.
 *
 * @param tag a Cluster hash tag and a colon, or nothing
 */
record KeySpace(String prefix, String tag) {
  static final String USUAL_PREFIX = "locktrial";

  static String prefixIn(LockUrl url) {
    String prefix = url.text("prefix").orElse(USUAL_PREFIX);
    if (!prefix.matches("[\\w.:-]{1,100}")) {
      throw new IllegalArgumentException(
          "The option prefix must be 1 to 100 letters, digits or characters of _.:-");
    }
    return prefix;
  }

  String state() {
    return prefix + ":" + tag + "state";
  }

  String lock(String key) {
    return prefix + ":" + tag + "lock:" + key;
  }

  String arrivals(Claim latch) {
    return prefix + ":" + tag + "arrivals:" + latch.key();
  }

  /** A service's id follows it. */
  String wakeChannelStart() {
    return prefix + ":wake:";
  }
}
