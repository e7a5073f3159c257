package dev.locktrial.trial.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.JsonLines;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;

/** A worker process, with instructions on standard input and events on standard output. */
public final class WorkerMain {
  /** Unbuffered, so that an event has left the process before the step after it begins. */
  private final OutputStream events = new FileOutputStream(FileDescriptor.out);

  private volatile String name = "idle";

  private WorkerMain() {}

  public static void main(String[] args) {
    // Standard output carries the events, so anything that a lock prints goes to standard
    // error.
    System.setOut(System.err);
    WorkerMain worker = new WorkerMain();
    Thread.setDefaultUncaughtExceptionHandler((_, error) -> worker.abort(error));
    try {
      worker.execute(new BufferedReader(new InputStreamReader(System.in, UTF_8)));
    } catch (Exception | LinkageError e) {
      worker.abort(e);
    }
    Runtime.getRuntime().halt(0);
  }

  private void execute(BufferedReader instructions) throws Exception {
    WorkerSession session = null;
    for (String line = instructions.readLine(); line != null; line = instructions.readLine()) {
      Instruction instruction = Instruction.LINES.parse(line);
      if (instruction instanceof Instruction.Join join) {
        name = join.worker();
        session = new WorkerSession(join, this::report);
      } else if (session != null && !session.execute(instruction)) {
        session = null;
      }
    }
  }

  private void abort(Throwable error) {
    report(new Event.Aborted(System.nanoTime(), name, name + " failed with " + error));
  }

  private void report(Event event) {
    byte[] line = JsonLines.EVENTS.format(event).getBytes(UTF_8);
    try {
      synchronized (events) {
        events.write(line);
      }
    } catch (IOException trialHasGone) {
      Runtime.getRuntime().halt(1);
    }
  }
}
