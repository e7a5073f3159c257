package dev.locktrial.spring.elsewhere;

import dev.locktrial.spring.Locked;

/** Has a method that a subclass in another package cannot override, and nor can its proxy. */
public class HiddenJob {
  @Locked(key = "'job'")
  void run() {}
}
