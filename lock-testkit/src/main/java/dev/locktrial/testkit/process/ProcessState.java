package dev.locktrial.testkit.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the kernel is doing with a process, which {@link ProcessHandle} does not tell. */
public enum ProcessState {
  RUNNING,
  STOPPED,
  /** Includes zombies: in a container, nothing may ever collect an orphan. */
  ENDED;

  private static final Path PROC = Path.of("/proc");

  public static ProcessState of(ProcessHandle process) throws IOException {
    if (!process.isAlive()) {
      return ENDED;
    }
    String states = Platform.os().equals("linux") ? fromProc(process.pid()) : fromPs(process.pid());
    String live = states.replaceAll("[ZX]", "");
    if (live.isEmpty()) {
      return ENDED;
    }
    return live.matches("[Tt]+") ? STOPPED : RUNNING;
  }

  /** One letter for each thread, because threads stop one by one. */
  private static String fromProc(long pid) throws IOException {
    StringBuilder states = new StringBuilder();
    try {
      for (Path thread : Directories.entries(PROC.resolve(pid + "/task"))) {
        String stat = Files.readString(thread.resolve("stat"), ISO_8859_1);
        states.append(stat.charAt(stat.lastIndexOf(')') + 2));
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    return states.toString();
  }

  private static String fromPs(long pid) throws IOException {
    Process ps = new ProcessBuilder("ps", "-o", "state=", "-p", Long.toString(pid)).start();
    try (InputStream out = ps.getInputStream()) {
      String state = new String(out.readAllBytes(), UTF_8).strip();
      return state.isEmpty() ? "" : state.substring(0, 1);
    }
  }
}
