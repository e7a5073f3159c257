package dev.locktrial.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.support.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A shell that kills this JVM's children and deletes its scratch directory when the JVM ends. It
 * notices by the closing of a pipe, so it also works after SIGKILL, when no shutdown hook runs.
 */
final class Reaper {
  static final String SCRIPT =
      Resources.text(Resources.class, "process-tree.sh")
          + Resources.text(Reaper.class, "reaper.sh");

  private static final Once<Reaper> INSTANCE = new Once<>(Reaper::new);

  private final Path scratch;
  private final Process shell;

  private Reaper() throws IOException {
    Platform.requireSupported();
    scratch = Files.createTempDirectory("locktrial-").toAbsolutePath();
    Directories.letOthersPass(scratch);
    List<String> command = new ArrayList<>();
    // In a session of its own, it survives a SIGKILL that is sent to the JVM's process group.
    Platform.find("setsid").ifPresent(setsid -> command.add(setsid.toString()));
    command.addAll(List.of("/bin/sh", "-c", SCRIPT, "locktrial-reaper", scratch.toString()));
    shell =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectErrorStream(true)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::reapNow, "locktrial-reaper"));
  }

  static Reaper get() {
    return INSTANCE.get();
  }

  /** A new directory that goes with the JVM at the latest. */
  Path newDirectory(String prefix) throws IOException {
    Path directory = Files.createTempDirectory(scratch, prefix + "-");
    Directories.letOthersPass(directory);
    return directory;
  }

  void watch(long pid) throws IOException {
    tell("watch " + pid);
  }

  /** Must follow the end of a process, because its id may be given to someone else's. */
  void forget(long pid) {
    try {
      tell("forget " + pid);
    } catch (IOException expected) {
      // The JVM is shutting down, and the reaper has stopped listening.
    }
  }

  private synchronized void tell(String line) throws IOException {
    shell.getOutputStream().write((line + "\n").getBytes(UTF_8));
    shell.getOutputStream().flush();
  }

  /** On an orderly exit, whoever waits for this JVM should find everything gone already. */
  private void reapNow() {
    try {
      synchronized (this) {
        shell.getOutputStream().close();
      }
      shell.waitFor(30, TimeUnit.SECONDS);
    } catch (IOException | InterruptedException expected) {
      // The JVM's exit closes the pipe in any case.
    }
  }
}
