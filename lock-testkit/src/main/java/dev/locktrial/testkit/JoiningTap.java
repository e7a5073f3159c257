package dev.locktrial.testkit;

import java.util.List;

/** Puts every connection of a proxy under further valves. */
record JoiningTap(List<Valve> valves) implements Tap {
  JoiningTap(Valve... valves) {
    this(List.of(valves));
  }

  @Override
  public byte[] request(byte[] bytes, Relay relay) {
    valves.forEach(relay::join);
    return bytes;
  }
}
