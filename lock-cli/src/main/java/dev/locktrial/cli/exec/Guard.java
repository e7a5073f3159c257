package dev.locktrial.cli.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.encoding.ServiceIds;
import dev.locktrial.support.Resources;
import java.io.IOException;

/**
 * A shell that signals a command and, unless dismissed, ends it with all that it started. Being a
 * process of its own, it does that even if this JVM is killed. Thread-safe.
 */
final class Guard implements AutoCloseable {
  private final String mark = "LOCKTRIAL_RUN_" + ServiceIds.next();
  private final Process shell;

  Guard() throws IOException {
    String script =
        Resources.text(Resources.class, "process-tree.sh")
            + Resources.text(Guard.class, "guard.sh");
    shell =
        new ProcessBuilder("/bin/sh", "-c", script, "locktrial-guard", mark)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    if (shell.getInputStream().read() < 0) {
      throw new IOException("/bin/sh could not start the command's guard");
    }
  }

  Process start(ProcessBuilder command) throws IOException {
    command.environment().put(mark, "1");
    Process started = command.start();
    tell(Long.toString(started.pid()));
    return started;
  }

  void signal(String name) {
    tell(name);
  }

  /** The command's id may now be given to someone else's process. */
  void commandExited() {
    tell("exited");
  }

  /** Leaves alone whatever the command has left running. */
  void dismiss() {
    tell("done");
  }

  /** Returns once the guard has done its work. */
  @Override
  public void close() throws IOException {
    shell.getOutputStream().close();
    shell.onExit().join();
  }

  private synchronized void tell(String line) {
    try {
      shell.getOutputStream().write((line + "\n").getBytes(UTF_8));
      shell.getOutputStream().flush();
    } catch (IOException expected) {
      // It has been closed, and a signal has come too late to matter.
    }
  }
}
