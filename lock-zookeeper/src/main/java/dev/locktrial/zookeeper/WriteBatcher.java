package dev.locktrial.zookeeper;

import dev.locktrial.zookeeper.client.AsyncClient;
import dev.locktrial.zookeeper.layout.FormatNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.jspecify.annotations.Nullable;

/**
 * Lets writes that are in flight together share one transaction. A lone write goes at once, from
 * its caller's thread. Each commit also counts as proof for the {@link Heartbeat}. Thread-safe.
 */
final class WriteBatcher {
  private static final int MAX_IN_FLIGHT = 2;

  /** With the longest paths, this stays well below a server's limit of 1 MB for a request. */
  private static final int MAX_BATCH = 256;

  /** One failure undoes a whole batch, so a write that has been undone this often goes alone. */
  private static final int MAX_UNDONE = 2;

  /**
   * A committed write.
   *
   * @param children those of the parent that was asked for, or null if they were not read
   * @param format the root's format node, or null if it is missing or was not read
   */
  record Written(
      OpResult result, @Nullable List<String> children, OpResult.@Nullable GetDataResult format) {}

  private record Write(
      Op operation, @Nullable String parent, int undone, CompletableFuture<Written> done) {}

  private final AsyncClient client;
  private final Heartbeat heartbeat;
  private final Op readFormat;
  private final Deque<Write> waiting = new ArrayDeque<>();
  private int inFlight;

  WriteBatcher(AsyncClient client, Heartbeat heartbeat, String root) {
    this.client = client;
    this.heartbeat = heartbeat;
    this.readFormat = Op.getData(root + FormatNode.NODE);
  }

  CompletableFuture<Written> submit(Op operation) {
    return submit(operation, null, false);
  }

  /**
   * Writes, and then reads a parent's children and the format node in the same round trip.
   *
   * @param alone whether to send it at once, without waiting for a batch
   */
  CompletableFuture<Written> submit(Op operation, @Nullable String parent, boolean alone) {
    Write write = new Write(operation, parent, 0, new CompletableFuture<>());
    if (alone) {
      send(List.of(write));
      return write.done;
    }
    synchronized (this) {
      waiting.add(write);
    }
    sendWaiting();
    return write.done;
  }

  /** Gives false if the node is missing. */
  CompletableFuture<Boolean> submitIfExists(Op operation) {
    return submit(operation)
        .thenApply(_ -> true)
        .exceptionallyCompose(AsyncClient.onError(Code.NONODE, false));
  }

  private void sendWaiting() {
    List<Write> batch = new ArrayList<>();
    synchronized (this) {
      if (waiting.isEmpty() || inFlight == MAX_IN_FLIGHT) {
        return;
      }
      inFlight++;
      while (batch.size() < MAX_BATCH && !waiting.isEmpty()) {
        batch.add(waiting.remove());
      }
    }
    send(batch)
        .whenComplete((_, _) -> {
          synchronized (this) {
            inFlight--;
          }
          sendWaiting();
        });
  }

  private CompletableFuture<?> send(List<Write> batch) {
    List<Op> operations = new ArrayList<>(batch.size());
    List<Op> reads = new ArrayList<>();
    for (Write write : batch) {
      operations.add(write.operation);
      if (write.parent != null) {
        reads.add(Op.getChildren(write.parent));
      }
    }
    if (!reads.isEmpty()) {
      reads.addFirst(readFormat);
    }
    long relayed = heartbeat.relayed();
    CompletableFuture<List<OpResult>> written = client.multi(operations);
    CompletableFuture<List<OpResult>> listed =
        reads.isEmpty()
            ? CompletableFuture.completedFuture(List.of())
            : client.multi(reads).exceptionally(_ -> List.of());
    return written
        .thenAcceptBoth(
            listed,
            (results, listings) -> {
              if (results.getFirst() instanceof OpResult.ErrorResult) {
                failOneAndRetryOthers(batch, results);
              } else {
                heartbeat.committed(relayed);
                deliver(batch, results, listings.iterator());
              }
            })
        .exceptionally(failure -> {
          batch.forEach(write -> write.done.completeExceptionally(failure));
          return null;
        });
  }

  private static void deliver(
      List<Write> batch, List<OpResult> results, Iterator<OpResult> listings) {
    OpResult.GetDataResult format =
        listings.hasNext() && listings.next() instanceof OpResult.GetDataResult node ? node : null;
    for (int i = 0; i < batch.size(); i++) {
      Write write = batch.get(i);
      OpResult listing = write.parent != null && listings.hasNext() ? listings.next() : null;
      write.done.complete(
          new Written(
              results.get(i),
              listing instanceof OpResult.GetChildrenResult found ? found.getChildren() : null,
              format));
    }
  }

  /** Fails the write that undid the batch, which has the first error, and repeats the others. */
  private void failOneAndRetryOthers(List<Write> batch, List<OpResult> results) {
    boolean blamed = false;
    for (int i = 0; i < batch.size(); i++) {
      Write write = batch.get(i);
      int code = ((OpResult.ErrorResult) results.get(i)).getErr();
      if (!blamed && code != Code.OK.intValue()) {
        blamed = true;
        write.done.completeExceptionally(AsyncClient.failure(code, write.operation.getPath()));
      } else if (write.undone + 1 == MAX_UNDONE) {
        send(List.of(write));
      } else {
        synchronized (this) {
          waiting.addFirst(new Write(write.operation, write.parent, write.undone + 1, write.done));
        }
      }
    }
  }
}
