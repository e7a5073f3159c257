package com.acme;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;

/**
 * A lock server that keeps its leases in memory, and so forgets them when it restarts. Each
 * connection carries one request: a name, an owner, and a term in milliseconds. A term of zero
 * releases the lock. The answer is a token, or zero if another owner has the lock.
 */
public final class LeaseServer {
  private record Lease(String owner, long endNanos) {}

  private final Map<String, Lease> leases = new HashMap<>();
  private long lastToken;

  private LeaseServer() {}

  /** Listens on the loopback address, at the port that the argument gives. */
  public static void main(String[] args) throws IOException {
    LeaseServer server = new LeaseServer();
    try (ServerSocket listener =
        new ServerSocket(Integer.parseInt(args[0]), 50, InetAddress.getLoopbackAddress())) {
      while (true) {
        Socket client = listener.accept();
        Thread.startVirtualThread(() -> server.serve(client));
      }
    }
  }

  private void serve(Socket client) {
    try (client) {
      DataInputStream in = new DataInputStream(client.getInputStream());
      long token = answer(in.readUTF(), in.readUTF(), in.readLong());
      new DataOutputStream(client.getOutputStream()).writeLong(token);
    } catch (IOException expected) {
      // The client has gone. If it was given a lease, that runs out by itself.
    }
  }

  private synchronized long answer(String name, String owner, long termMillis) {
    long now = System.nanoTime();
    Lease lease = leases.get(name);
    if (lease != null && lease.endNanos - now > 0 && !lease.owner.equals(owner)) {
      return 0;
    }
    leases.put(name, new Lease(owner, now + termMillis * 1_000_000));
    // Tokens follow the wall clock, so that they keep rising after a restart.
    lastToken = Math.max(lastToken + 1, System.currentTimeMillis() * 1000);
    return lastToken;
  }
}
