package dev.locktrial.testkit;

/** Looks into one proxied connection, and may change its bytes. Each direction has one thread. */
interface Tap {
  Tap NONE = new Tap() {};

  default byte[] request(byte[] bytes, Relay relay) {
    return bytes;
  }

  default byte[] reply(byte[] bytes) {
    return bytes;
  }
}
