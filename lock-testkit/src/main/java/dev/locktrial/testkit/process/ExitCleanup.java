package dev.locktrial.testkit.process;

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
public final class ExitCleanup {
  public static final String SCRIPT =
      Resources.text(Resources.class, "process-tree.sh")
          + Resources.text(ExitCleanup.class, "exit-cleanup.sh");

  private static final Lazy<ExitCleanup> INSTANCE = new Lazy<>(ExitCleanup::new);

  private final Path scratch;
  private final Process shell;

  private ExitCleanup() throws IOException {
    Platform.requireSupported();
    scratch = Files.createTempDirectory("locktrial-").toAbsolutePath();
    Directories.allowTraversal(scratch);
    List<String> command = new ArrayList<>();
    // In a session of its own, it survives a SIGKILL that is sent to the JVM's process group.
    Platform.find("setsid").ifPresent(setsid -> command.add(setsid.toString()));
    command.addAll(List.of("/bin/sh", "-c", SCRIPT, "locktrial-cleanup", scratch.toString()));
    shell =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectErrorStream(true)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::cleanUpNow, "locktrial-cleanup"));
  }

  public static ExitCleanup get() {
    return INSTANCE.get();
  }

  /** A new directory that goes with the JVM at the latest. */
  public Path newDirectory(String prefix) throws IOException {
    Path directory = Files.createTempDirectory(scratch, prefix + "-");
    Directories.allowTraversal(directory);
    return directory;
  }

  public void watch(long pid) throws IOException {
    tell("watch " + pid);
  }

  /** Call this when a process ends, because its id may then be given to an unrelated process. */
  public void forget(long pid) {
    try {
      tell("forget " + pid);
    } catch (IOException expected) {
      // The JVM is shutting down, and the shell has stopped listening.
    }
  }

  private synchronized void tell(String line) throws IOException {
    shell.getOutputStream().write((line + "\n").getBytes(UTF_8));
    shell.getOutputStream().flush();
  }

  /** On an orderly exit, whoever waits for this JVM should find everything gone already. */
  private void cleanUpNow() {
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
