package com.acme;

import dev.locktrial.Guarantees;
import dev.locktrial.Hazard;
import dev.locktrial.spi.Keys;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;

/**
 * One file for each lock, with its last sequence, its expiry and its holder. The engine does the
 * waiting, renewal, validity and reentrancy, so this only answers one request at a time.
 */
final class FolderStore implements Store {
  /** There are no wake-ups, so waiters poll. */
  private static final Reply BUSY = new Reply.Busy(Duration.ofMillis(10));

  /** File locks exclude other processes, but not the other services of this one. */
  private static final Object PROCESS = new Object();

  private final Path folder;
  private final Duration term;
  private final ExecutorService disk;

  FolderStore(Path folder, StoreContext context) {
    this.folder = folder;
    term = context.term();
    disk = context.threads().pool("folder", 1);
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    return CompletableFuture.supplyAsync(() -> answer(request), disk);
  }

  private Reply answer(Request request) {
    // Hashed, because some file systems ignore letter case.
    Path path = folder.resolve(HexFormat.of().formatHex(Keys.sha256(request.claim().key())));
    synchronized (PROCESS) {
      try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
          FileLock guard = file.getChannel().lock()) {
        return answer(request, file);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private Reply answer(Request request, RandomAccessFile file) throws IOException {
    long now = System.currentTimeMillis();
    boolean used = file.length() > 0;
    long sequence = used ? file.readLong() : 0;
    String holder = used && file.readLong() > now ? file.readUTF() : "";
    String id = request.claim().id();
    boolean holds = holder.equals(id);

    return switch (request.operation()) {
      case QUEUE, TRY -> {
        if (!holds && !holder.isEmpty()) {
          yield BUSY;
        }
        save(file, sequence + 1, now + term.toMillis(), id);
        yield new Reply.Granted(sequence + 1);
      }
      case RENEW, RELEASE -> {
        if (holds) {
          boolean renews = request.operation() == Request.Operation.RENEW;
          save(file, sequence, renews ? now + term.toMillis() : 0, id);
        }
        yield Reply.Found.of(holds);
      }
      default -> throw new UnsupportedOperationException("This backend declares no latches");
    };
  }

  private static void save(RandomAccessFile file, long sequence, long expiry, String holder)
      throws IOException {
    file.seek(0);
    file.writeLong(sequence);
    file.writeLong(expiry);
    file.writeUTF(holder);
  }

  @Override
  public Duration term() {
    return term;
  }

  @Override
  public Guarantees guarantees() {
    return new Guarantees("folder", Set.of(Hazard.HOLDER_PAUSE), Set.of(Hazard.HOLDER_PAUSE));
  }

  @Override
  public void close() {
    disk.shutdown();
  }
}
