package dev.locktrial.trial.support;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Builds the commands that start child JVMs. */
public final class Jvm {
  private Jvm() {}

  /**
   * This JVM's own {@code java} with the given arguments. It is tuned to start cheaply, because
   * several JVMs on a small machine would otherwise spend a short run compiling.
   */
  public static List<String> command(String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return Stream.concat(
            Stream.of(java, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"),
            Stream.of(arguments))
        .toList();
  }
}
