package dev.locktrial.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.locktrial.testkit.process.ExitCleanup;
import dev.locktrial.testkit.process.Poll;
import dev.locktrial.testkit.process.ProcessState;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A process that can be paused and killed, and that ends with this JVM however the JVM ends.
 * Signals also reach its descendants, and each method returns once it has taken effect.
 * Thread-safe.
 */
public final class ChildProcess implements AutoCloseable {
  /**
   * A program must not run before {@link ExitCleanup} knows its pid, or it could outlive this JVM.
   * This shell waits for a line of input, and then becomes the program.
   */
  private static final List<String> WAIT_THEN_RUN =
      List.of("/bin/sh", "-c", "read -r go && exec \"$@\"", "sh");

  private final Process process;

  /** This process and its descendants while they are stopped; otherwise empty. */
  private volatile List<ProcessHandle> stopped = List.of();

  private ChildProcess(Process process) {
    this.process = process;
  }

  /** Starts a command with piped input and output. Its errors go where this JVM's go. */
  public static ChildProcess start(List<String> command) {
    return start(new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT));
  }

  /**
   * Starts the builder's command, with its directory, environment and output. Input is always a
   * pipe. As in a shell, a program that does not exist gives exit status 127.
   */
  public static ChildProcess start(ProcessBuilder builder) {
    if (Boolean.getBoolean("locktrial.refuseProcesses")) {
      throw new IllegalStateException(
          "This test run may start no server or other process. Give the test @Tag(\"servers\").");
    }
    ExitCleanup cleanup = ExitCleanup.get();
    ProcessBuilder wrapped =
        new ProcessBuilder(
                Stream.concat(WAIT_THEN_RUN.stream(), builder.command().stream()).toList())
            .directory(builder.directory())
            .redirectOutput(builder.redirectOutput())
            .redirectError(builder.redirectError())
            .redirectErrorStream(builder.redirectErrorStream());
    wrapped.environment().clear();
    wrapped.environment().putAll(builder.environment());
    Process process = null;
    try {
      process = wrapped.start();
      long pid = process.pid();
      cleanup.watch(pid);
      process.onExit().thenRun(() -> cleanup.forget(pid));
      process.getOutputStream().write('\n');
      process.getOutputStream().flush();
      return new ChildProcess(process);
    } catch (IOException e) {
      if (process != null) {
        process.destroyForcibly();
      }
      throw new UncheckedIOException("Cannot start " + builder.command().getFirst(), e);
    }
  }

  /** A new directory for a child's own files, which goes with this JVM however that ends. */
  public static Path newScratchDirectory(String prefix) {
    try {
      return ExitCleanup.get().newDirectory(prefix);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot make a directory for " + prefix, e);
    }
  }

  /** Runs a command that has little output, and throws that output unless it succeeds. */
  public static void run(List<String> command, InputStream input) throws IOException {
    try (ChildProcess child =
        start(new ProcessBuilder(command).directory(new File("/")).redirectErrorStream(true))) {
      IOException unread = null;
      try (OutputStream stdin = child.stdin()) {
        input.transferTo(stdin);
      } catch (IOException e) {
        unread = e;
      }
      String output = new String(child.stdout().readAllBytes(), UTF_8);
      if (child.onExit().join() != 0 || unread != null) {
        throw new IOException(String.join(" ", command) + " failed: " + output.strip(), unread);
      }
    }
  }

  public static void run(List<String> command) throws IOException {
    run(command, InputStream.nullInputStream());
  }

  public long pid() {
    return process.pid();
  }

  public OutputStream stdin() {
    return process.getOutputStream();
  }

  /** What the process wrote can still be read after it is killed. */
  public InputStream stdout() {
    return process.getInputStream();
  }

  /** A paused process is alive. */
  public boolean isAlive() {
    return process.isAlive();
  }

  public boolean isPaused() {
    return !stopped.isEmpty() && isAlive();
  }

  /** Completes with the exit status. */
  public CompletableFuture<Integer> onExit() {
    return process.onExit().thenApply(Process::exitValue);
  }

  /** Sends SIGSTOP. */
  public synchronized void pause() {
    if (!stopped.isEmpty()) {
      return;
    }
    stopped = stopTree(List.of(process.toHandle()));
    try {
      // If this process is killed along with the JVM, its stopped children cannot notice and end,
      // and the clean-up shell can no longer find them through it.
      for (ProcessHandle handle : stoppedDescendants()) {
        ExitCleanup.get().watch(handle.pid());
      }
    } catch (IOException e) {
      kill();
      throw new UncheckedIOException("Cannot pause a process while the JVM is shutting down", e);
    }
  }

  /** Sends SIGCONT. */
  public synchronized void resume() {
    List<ProcessHandle> tree =
        Stream.concat(process.descendants(), Stream.of(process.toHandle())).toList();
    signal("CONT", tree);
    forgetStopped();
    awaitNone(tree, ProcessState.STOPPED);
  }

  /** Sends SIGKILL, unless the process has ended. It works on an interrupted thread too. */
  public synchronized void kill() {
    if (!process.isAlive() && stopped.isEmpty()) {
      return;
    }
    List<ProcessHandle> tree = stopped.isEmpty() ? stopTree(List.of(process.toHandle())) : stopped;
    tree.forEach(ProcessHandle::destroyForcibly);
    forgetStopped();
    awaitNone(tree, ProcessState.STOPPED, ProcessState.RUNNING);
    Poll.despiteInterrupts("process " + pid() + " to be collected", () -> !process.isAlive());
  }

  /** The same as {@link #kill}. */
  @Override
  public void close() {
    kill();
  }

  private List<ProcessHandle> stoppedDescendants() {
    return stopped.stream().filter(handle -> handle.pid() != pid()).toList();
  }

  private void forgetStopped() {
    stoppedDescendants().forEach(handle -> ExitCleanup.get().forget(handle.pid()));
    stopped = List.of();
  }

  /**
   * Stops parents before listing their children, so that no fork is missed. Children come first.
   */
  private static List<ProcessHandle> stopTree(List<ProcessHandle> generation) {
    if (generation.isEmpty()) {
      return generation;
    }
    signal("STOP", generation);
    awaitNone(generation, ProcessState.RUNNING);
    List<ProcessHandle> children =
        ProcessHandle.allProcesses()
            .filter(other -> other.parent().filter(generation::contains).isPresent())
            .toList();
    return Stream.concat(stopTree(children).stream(), generation.stream()).toList();
  }

  private static void signal(String name, List<ProcessHandle> processes) {
    String pids =
        processes.stream()
            .filter(ProcessHandle::isAlive)
            .map(handle -> Long.toString(handle.pid()))
            .collect(joining(" "));
    try {
      // The status is not looked at: a process may just have ended, and callers check the effect.
      new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + pids)
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .start()
          .onExit()
          .join();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot send SIG" + name, e);
    }
  }

  private static void awaitNone(List<ProcessHandle> processes, ProcessState... states) {
    // An interrupt must not leave a tree half stopped, with nobody to kill or resume it.
    List<ProcessState> unwanted = List.of(states);
    for (ProcessHandle handle : processes) {
      Poll.despiteInterrupts(
          "process " + handle.pid() + " to be no longer " + unwanted,
          () -> !unwanted.contains(ProcessState.of(handle)));
    }
  }
}
