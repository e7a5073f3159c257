package com.acme;

import dev.locktrial.trial.subject.TrialLock;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Consumer;

/** The client of a {@link LeaseServer}. It polls for the lock, and never renews it. */
record LeaseServerLock(URI server, Duration term) implements TrialLock {
  private static final int TIMEOUT_MILLIS = 1000;

  @Override
  public void tryWithLock(String name, Duration wait, Consumer<Held> work)
      throws IOException, InterruptedException {
    String owner = UUID.randomUUID().toString();
    long deadline = System.nanoTime() + wait.toNanos();
    do {
      long token = ask(name, owner, term);
      if (token > 0) {
        try {
          work.accept(new Ticket(OptionalLong.of(token)));
        } finally {
          ask(name, owner, Duration.ZERO);
        }
        return;
      }
      Thread.sleep(10);
    } while (System.nanoTime() - deadline < 0);
  }

  private long ask(String name, String owner, Duration lease) throws IOException {
    try (Socket socket = new Socket(server.getHost(), server.getPort())) {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
      out.writeUTF(name);
      out.writeUTF(owner);
      out.writeLong(lease.toMillis());
      out.flush();
      return new DataInputStream(socket.getInputStream()).readLong();
    }
  }

  private record Ticket(OptionalLong token) implements Held {}
}
