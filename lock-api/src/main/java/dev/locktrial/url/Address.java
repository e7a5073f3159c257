package dev.locktrial.url;

/** A server's host and port. An IPv6 host has no brackets. */
public record Address(String host, int port) {
  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
