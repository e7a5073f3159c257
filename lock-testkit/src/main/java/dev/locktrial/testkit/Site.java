package dev.locktrial.testkit;

import dev.locktrial.url.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Owns one cluster's directory, ports, proxies and processes, and frees them newest first. */
final class Site implements AutoCloseable {
  private final Path directory;
  private final Deque<Runnable> cleanUps = new ArrayDeque<>();
  private volatile boolean closed;

  private Site(Path directory) {
    this.directory = directory;
  }

  interface Builder<T> {
    T build(Site site) throws IOException;
  }

  /** Builds something on a new site, and leaves nothing behind if that fails. */
  static <T> T build(String name, Builder<T> builder) {
    Site site = null;
    boolean built = false;
    try {
      site = new Site(Reaper.get().newDirectory(name));
      T result = builder.build(site);
      built = true;
      return result;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start " + name + ": " + e.getMessage(), e);
    } finally {
      if (site != null && !built) {
        site.close();
      }
    }
  }

  Path newDirectory(String name) throws IOException {
    Path made = Files.createDirectory(directory.resolve(name));
    Directories.letOthersPass(made);
    return made;
  }

  Address reserveAddress() {
    Port port = Port.reserve();
    onClose(port::close);
    return port.address();
  }

  FaultProxy own(FaultProxy proxy) {
    onClose(proxy::close);
    return proxy;
  }

  synchronized void onClose(Runnable cleanUp) {
    if (closed) {
      cleanUp.run();
    }
    requireOpen();
    cleanUps.push(cleanUp);
  }

  void requireOpen() {
    if (closed) {
      throw new IllegalStateException("The cluster is closed");
    }
  }

  /** Waits like {@link Poll#until}, but gives up when the site closes. */
  void await(String what, Poll.Probe<Boolean> condition) {
    awaitValue(what, () -> Optional.of(condition.get()).filter(met -> met));
  }

  <T> T awaitValue(String what, Poll.Probe<Optional<T>> probe) {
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
    try {
      runCleanUps();
    } finally {
      try {
        Directories.delete(directory);
      } catch (IOException expected) {
        // The reaper deletes what is left when the JVM ends.
      }
    }
  }

  private void runCleanUps() {
    RuntimeException failure = null;
    while (!cleanUps.isEmpty()) {
      try {
        cleanUps.pop().run();
      } catch (RuntimeException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
