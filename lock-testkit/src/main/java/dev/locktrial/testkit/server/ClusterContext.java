package dev.locktrial.testkit.server;

import dev.locktrial.testkit.ChildProcess;
import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.testkit.Port;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.process.Directories;
import dev.locktrial.testkit.process.Poll;
import dev.locktrial.testkit.proxy.Upstream;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Owns one cluster's directory, ports, proxies and processes, and frees them newest first. */
public final class ClusterContext implements AutoCloseable {
  public final ServerOptions options;
  private final Path directory;
  private final Deque<Runnable> cleanUps = new ArrayDeque<>();
  private volatile boolean closed;

  private ClusterContext(Path directory, ServerOptions options) {
    this.options = options;
    this.directory = directory;
  }

  public interface Builder<T> {
    T build(ClusterContext context) throws IOException;
  }

  /** Builds something in a new context, and leaves nothing behind if that fails. */
  public static <T> T build(String name, ServerOptions options, Builder<T> builder) {
    ClusterContext context = new ClusterContext(ChildProcess.newScratchDirectory(name), options);
    boolean built = false;
    try {
      T result = builder.build(context);
      built = true;
      return result;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start " + name + ": " + e.getMessage(), e);
    } finally {
      if (!built) {
        context.close();
      }
    }
  }

  Path newDirectory(String name) throws IOException {
    Path made = Files.createDirectory(directory.resolve(name));
    Directories.allowTraversal(made);
    return made;
  }

  public Address reserveAddress() {
    Port port = Port.reserve();
    onClose(port::close);
    return port.address();
  }

  public FaultProxy newProxy(Upstream upstream) {
    FaultProxy proxy = new FaultProxy(upstream);
    onClose(proxy::close);
    return proxy;
  }

  public synchronized void onClose(Runnable cleanUp) {
    if (closed) {
      cleanUp.run();
    }
    requireOpen();
    cleanUps.push(cleanUp);
  }

  public void requireOpen() {
    if (closed) {
      throw new IllegalStateException("The cluster is closed");
    }
  }

  /** Waits like {@link Poll#until}, but gives up when the cluster closes. */
  public void await(String what, Poll.Probe<Boolean> condition) {
    awaitValue(what, () -> Optional.of(condition.get()).filter(met -> met));
  }

  public <T> T awaitValue(String what, Poll.Probe<Optional<T>> probe) {
    return Poll.forValue(
        what,
        () -> {
          requireOpen();
          return probe.get();
        });
  }

  @Override
  public synchronized void close() {
    closed = true;
    RuntimeException failure = null;
    while (!cleanUps.isEmpty()) {
      try {
        cleanUps.pop().run();
      } catch (RuntimeException e) {
        failure = e;
      }
    }
    try {
      Directories.delete(directory);
    } catch (IOException expected) {
      // What is left is deleted when the JVM ends.
    }
    if (failure != null) {
      throw failure;
    }
  }
}
