package dev.locktrial.redis.fence;

import redis.clients.jedis.util.JedisClusterCRC16;
import redis.clients.jedis.util.JedisClusterHashTag;

/** Names the key that holds another key's stamp, in the same Cluster slot. */
final class StampKey {
  private StampKey() {}

  static String of(String key) {
    return "locktrial:fence:{" + tag(key) + "}:" + key;
  }

  private static String tag(String key) {
    String hashed = JedisClusterHashTag.getHashTag(key);
    if (!hashed.isEmpty() && !hashed.contains("}")) {
      return hashed;
    }
    // Such text cannot stand between braces, so a number with the same slot stands in for it.
    int slot = JedisClusterCRC16.getSlot(key);
    int number = 0;
    while (JedisClusterCRC16.getSlot(Integer.toString(number)) != slot) {
      number++;
    }
    return Integer.toString(number);
  }
}
