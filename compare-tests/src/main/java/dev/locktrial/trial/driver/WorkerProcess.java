package dev.locktrial.trial.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.locktrial.testkit.ChildProcess;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.JsonLines;
import dev.locktrial.trial.support.Jvm;
import dev.locktrial.trial.worker.Instruction;
import dev.locktrial.trial.worker.WorkerMain;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A worker's JVM. It takes instructions, and passes its events to the current listener. */
final class WorkerProcess {
  final ChildProcess child;
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private volatile Consumer<Event> listener = _ -> {};
  private volatile boolean killed;

  /** The given entries come first, so that a user's lock gets its own versions of libraries. */
  WorkerProcess(List<Path> classPath) {
    child = ChildProcess.start(command(classPath));
    Thread.ofPlatform().daemon().name("worker-" + child.pid()).start(this::relay);
  }

  void listen(Consumer<Event> listener) {
    this.listener = listener;
  }

  void send(Instruction instruction) {
    try {
      child.stdin().write(Instruction.LINES.format(instruction).getBytes(UTF_8));
      child.stdin().flush();
    } catch (IOException e) {
      throw new UncheckedIOException("a worker has ended unexpectedly", e);
    }
  }

  /** Returns once the process is dead and the listener has had all that it wrote. */
  void kill() {
    killed = true;
    child.kill();
    drained.join();
  }

  private void relay() {
    String ending = "a worker has ended unexpectedly";
    try (BufferedReader in = new BufferedReader(new InputStreamReader(child.stdout(), UTF_8))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        listener.accept(JsonLines.EVENTS.parse(line));
      }
    } catch (IOException | RuntimeException e) {
      // Events may have been lost, so the cell is aborted even if the worker was killed on
      // purpose.
      killed = false;
      ending = "a worker's events could not be recorded: " + e;
    }
    try {
      if (!killed) {
        listener.accept(new Event.Aborted(System.nanoTime(), Event.TRIAL, ending));
      }
    } finally {
      drained.complete(null);
    }
  }

  private static List<String> command(List<Path> classPath) {
    return Jvm.command(
        "-Xmx128m",
        "-XX:+ExitOnOutOfMemoryError",
        // Standard output is for events alone.
        "-XX:+DisplayVMOutputToStderr",
        "-Xlog:disable",
        "-Dorg.slf4j.simpleLogger.defaultLogLevel=" + System.getProperty("locktrial.log", "off"),
        "-cp",
        Stream.concat(
                classPath.stream().map(Path::toString),
                Stream.of(System.getProperty("java.class.path")))
            .collect(joining(File.pathSeparator)),
        WorkerMain.class.getName());
  }
}
