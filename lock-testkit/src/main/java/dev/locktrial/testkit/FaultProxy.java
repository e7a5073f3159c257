package dev.locktrial.testkit;

import dev.locktrial.testkit.process.Poll;
import dev.locktrial.testkit.proxy.FaultSwitch;
import dev.locktrial.testkit.proxy.Interceptor;
import dev.locktrial.testkit.proxy.ProxiedConnection;
import dev.locktrial.testkit.proxy.SwitchableLink;
import dev.locktrial.testkit.proxy.Upstream;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A loopback TCP proxy in front of one address, which a test can break. While the target is down,
 * it accepts connections and closes them at once. Thread-safe.
 */
public final class FaultProxy implements SwitchableLink, AutoCloseable {
  private final Port port = Port.reserve();
  private final FaultSwitch faultSwitch = new FaultSwitch();
  private final LongAdder sends = new LongAdder();
  private volatile Target target;
  private @Nullable Listener listener;
  private boolean closed;

  private record Listener(ServerSocket socket, CompletableFuture<Void> ended) {}

  /** The switch has only the connections to this upstream, so that they can be cut on a move. */
  private record Target(Upstream upstream, FaultSwitch faultSwitch) {}

  /** For the kit's own use. Tests call {@link #to}. */
  public FaultProxy(Upstream upstream) {
    target = new Target(upstream, new FaultSwitch());
    listen();
  }

  /** Starts listening on a free port. */
  public static FaultProxy to(Address target) {
    return to(target, Duration.ZERO);
  }

  /** The same, and adds the given time to every round trip. */
  public static FaultProxy to(Address target, Duration roundTrip) {
    return new FaultProxy(
        new Upstream(target, () -> Interceptor.NONE, false, Duration.ZERO, roundTrip));
  }

  /** How many separate sends have come from clients. Requests that arrive together count once. */
  public long sends() {
    return sends.sum();
  }

  /** Leads new connections to another server and leaves open ones alone, as a DNS change does. */
  public void sendNewConnectionsTo(Address other) {
    leadTo(Upstream.plain(other));
  }

  /** Where clients connect. */
  public Address address() {
    return port.address();
  }

  /** How many client connections are open. */
  public int connections() {
    return faultSwitch.connections();
  }

  @Override
  public synchronized void setState(State state) {
    if (state == State.CUT) {
      stopListening();
    }
    faultSwitch.setState(state);
    if (state != State.CUT) {
      listen();
    }
  }

  @Override
  public boolean isBroken() {
    return faultSwitch.isBroken();
  }

  @Override
  public boolean isHoldingBytes() {
    return faultSwitch.isHoldingBytes();
  }

  /** Closes every connection and frees the port. Idempotent. */
  @Override
  public synchronized void close() {
    closed = true;
    cut();
    port.close();
  }

  /**
   * Closes every connection, and each new one until {@link #leadTo}, as if the target were down.
   */
  public void leaveTarget() {
    target.faultSwitch().cut();
  }

  public void leadTo(Upstream upstream) {
    target = new Target(upstream, new FaultSwitch());
  }

  private void listen() {
    if (listener != null || closed) {
      return;
    }
    // The port may still be taken, because a child process has a copy of every socket of this JVM
    // for a moment while it starts.
    ServerSocket socket =
        Poll.forValue(address() + " to be free", () -> Optional.of(port.listen()));
    listener =
        new Listener(
            socket, CompletableFuture.runAsync(() -> accept(socket), ProxiedConnection.THREADS));
  }

  private void stopListening() {
    if (listener == null) {
      return;
    }
    try {
      listener.socket().close();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot stop listening on " + address(), e);
    }
    // The kernel keeps the port until the blocked accept has returned.
    listener.ended().join();
    listener = null;
  }

  private void accept(ServerSocket socket) {
    while (!socket.isClosed()) {
      try {
        Socket client = socket.accept();
        Target current = target;
        ProxiedConnection connection = new ProxiedConnection(client, current.upstream(), sends);
        connection.join(current.faultSwitch(), faultSwitch);
        connection.start();
      } catch (IOException expected) {
        // The listener was closed, or one client gave up before it was accepted.
      }
    }
  }
}
