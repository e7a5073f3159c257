package dev.locktrial.redis.script;

import dev.locktrial.spi.Claim;
import dev.locktrial.url.LockUrl;

/**
 * The names of one shard's keys and channels.
 *
 * @param tag a Cluster hash tag and a colon, or nothing
 */
public record KeySpace(String prefix, String tag) {
  public static final String USUAL_PREFIX = "locktrial";

  public static String prefixIn(LockUrl url) {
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

  /** A service's wake-up channel is this, followed by the service's id. */
  String wakeChannelPrefix() {
    return prefix + ":wake:";
  }
}
