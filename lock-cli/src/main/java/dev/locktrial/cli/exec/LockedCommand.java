package dev.locktrial.cli.exec;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Waits for a lock, and runs a command under it with this process's streams and signals. */
public final class LockedCommand {
  private static final int BY_SIGNAL = 128;

  private final ProcessBuilder command;

  /** The exit status that the first signal to end a process calls for. */
  private final CompletableFuture<Integer> signalled = new CompletableFuture<>();

  private @Nullable Guard running;
  private @Nullable Process started;

  /** The command could not be started. */
  public static final class NotStartedException extends Exception {
    private static final long serialVersionUID = 1L;

    NotStartedException(IOException cause) {
      super(cause.getMessage(), cause);
    }

    /** As a shell's: 127 if there is no such command, and else 126. */
    public int status() {
      return String.valueOf(getMessage()).matches("(?s).*error(=|: )2\\b.*") ? 127 : 126;
    }
  }

  public LockedCommand(List<String> words) {
    command = new ProcessBuilder(words).inheritIO();
    String locale = System.getProperty("locktrial.callersLocale");
    if ("unset".equals(locale)) {
      command.environment().remove("LC_ALL");
    } else if (locale != null) {
      command.environment().put("LC_ALL", locale);
    }
  }

  /**
   * Gives the command's exit status.
   *
   * @throws dev.locktrial.LeaseLostException once the command is ended, if the lease was lost
   */
  public int run(DistributedLock lock, Duration wait) throws IOException, NotStartedException {
    Signals.catchAll(this::passOn);
    CompletableFuture<Lease> asked = lock.acquireAsync(wait);
    signalled.thenRun(() -> asked.cancel(false));
    try (Lease lease = asked.join();
        Guard guard = new Guard()) {
      return supervise(lease, guard);
    } catch (CancellationException e) {
      return signalled.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException refusal ? refusal : e;
    }
  }

  /**
   * The command's process id, if it is still running after {@link #run}, as one of another user can
   * be.
   */
  public OptionalLong survivor() {
    Process process = started;
    return process == null
            || process.onExit().thenApply(ended -> true).completeOnTimeout(false, 1, SECONDS).join()
        ? OptionalLong.empty()
        : OptionalLong.of(process.pid());
  }

  private int supervise(Lease lease, Guard guard) throws NotStartedException {
    command.environment().put("LOCKTRIAL_TOKEN", Long.toString(lease.fencingToken()));
    Process process;
    synchronized (this) {
      if (signalled.isDone() || !lease.isValid()) {
        return signalled.getNow(0);
      }
      try {
        process = guard.start(command);
      } catch (IOException e) {
        throw new NotStartedException(e);
      }
      running = guard;
      started = process;
    }
    CompletableFuture<Void> lost = new CompletableFuture<>();
    lease.onLost(() -> lost.complete(null));
    CompletableFuture.anyOf(process.onExit(), lost).join();
    if (process.isAlive()) {
      // Closing the guard ends it, and closing the lease then throws.
      return 0;
    }
    guard.commandExited();
    // A shell that a signal ends leaves its child at work, which must not outlast the lock.
    if (lease.isValid() && !signalled.isDone() && process.exitValue() <= BY_SIGNAL) {
      guard.dismiss();
    }
    return process.exitValue();
  }

  private synchronized void passOn(String signal) {
    Integer number = Signals.ENDING.get(signal);
    if (number != null) {
      signalled.complete(BY_SIGNAL + number);
    }
    if (running != null) {
      running.signal(signal);
    }
  }
}
