package dev.locktrial.inspect;

import dev.locktrial.Hazard;
import dev.locktrial.support.Failures;
import java.util.List;

/** For backends: one question about one server, and the findings that can answer it. */
public final class Check {
  private final String name;
  private final String server;
  private final List<Hazard> hazards;

  public Check(String name, Object server, Hazard... hazards) {
    this.name = name;
    this.server = server.toString();
    this.hazards = List.of(hazards);
  }

  /** The finding for one of several servers, when it gives no answer. */
  public static Finding unreachable(Object server, Throwable failure) {
    return new Check("reachable", server)
        .unknown(
            Failures.describe(failure), "Run this again when the server can be reached from here");
  }

  public Finding ok(String detail) {
    return finding(Finding.Level.OK, detail, "");
  }

  public Finding warning(String detail, String remedy) {
    return finding(Finding.Level.WARNING, detail, remedy);
  }

  public Finding unknown(String detail, String remedy) {
    return finding(Finding.Level.UNKNOWN, detail, remedy);
  }

  public Finding unsafe(String detail, String remedy) {
    return finding(Finding.Level.UNSAFE, detail, remedy);
  }

  private Finding finding(Finding.Level level, String detail, String remedy) {
    return new Finding(level, name, server, detail, remedy, hazards);
  }
}
