package dev.locktrial.testkit.proxy;

/** Reads, and may change, the bytes of one proxied connection. Each direction has one thread. */
public interface Interceptor {
  Interceptor NONE = (bytes, _) -> bytes;

  /** Adds every connection to the given switches. */
  static Interceptor joining(FaultSwitch... switches) {
    return (bytes, connection) -> {
      connection.join(switches);
      return bytes;
    };
  }

  byte[] request(byte[] bytes, ProxiedConnection connection);

  default byte[] reply(byte[] bytes) {
    return bytes;
  }
}
