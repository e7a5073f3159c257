package dev.locktrial.testkit;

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
public final class FaultProxy implements WatchedLink, AutoCloseable {
  private final Port port = Port.reserve();
  private final Valve valve = new Valve();
  private final LongAdder sends = new LongAdder();
  private volatile Target target;
  private @Nullable Listener listener;
  private boolean closed;

  private record Listener(ServerSocket socket, CompletableFuture<Void> ended) {}

  /** The valve governs the connections that were made to this upstream. */
  private record Target(Upstream upstream, Valve valve) {}

  FaultProxy(Upstream upstream) {
    target = new Target(upstream, new Valve());
    listen();
  }

  /** Starts listening on a free port. */
  public static FaultProxy to(Address target) {
    return to(target, Duration.ZERO);
  }

  /** The same, and adds the given time to every round trip. */
  public static FaultProxy to(Address target, Duration roundTrip) {
    return new FaultProxy(Upstream.plain(target).withDelay(roundTrip));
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
    return valve.connections();
  }

  @Override
  public synchronized void blackHole() {
    valve.blackHole();
    listen();
  }

  @Override
  public synchronized void holdReplies() {
    valve.holdReplies();
    listen();
  }

  @Override
  public synchronized void cut() {
    stopListening();
    valve.cut();
  }

  @Override
  public synchronized void heal() {
    valve.heal();
    listen();
  }

  @Override
  public boolean isBroken() {
    return valve.isBroken();
  }

  @Override
  public boolean isHoldingBytes() {
    return valve.isHoldingBytes();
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
  void leaveTarget() {
    target.valve().cut();
  }

  void leadTo(Upstream upstream) {
    target = new Target(upstream, new Valve());
  }

  private void listen() {
    if (listener != null || closed) {
      return;
    }
    // A process that is just being started may still have a copy of the last listener.
    ServerSocket socket =
        Poll.forValue(address() + " to be free", () -> Optional.of(port.listen()));
    listener =
        new Listener(socket, CompletableFuture.runAsync(() -> accept(socket), Relay.THREADS));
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
        Relay relay = new Relay(client, current.upstream(), sends);
        relay.join(current.valve());
        relay.join(valve);
        relay.start();
      } catch (IOException expected) {
        // The listener was closed, or one client gave up before it was accepted.
      }
    }
  }
}
