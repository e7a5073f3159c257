package dev.locktrial.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.zookeeper.client.AsyncClient;
import dev.locktrial.zookeeper.layout.FormatNode;
import dev.locktrial.zookeeper.layout.QueueNodes;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.jspecify.annotations.Nullable;

/**
 * The ephemeral node of one claim: creating it, deleting it, and finding it after a lost reply.
 * Only one step that changes it runs at a time, though on different threads.
 */
final class ClaimNode {
  private final Session session;
  private final String parent;
  private final String prefix;
  private volatile @Nullable String name;
  private volatile long sequence;

  /** A create or delete went unanswered, so the node may or may not exist. */
  private volatile boolean inDoubt;

  ClaimNode(Session session, String parent, Claim claim) {
    this.session = session;
    this.parent = parent;
    // The session's number keeps a claim from adopting its own node of an earlier session.
    this.prefix = claim.id() + "-" + session.number + "-" + QueueNodes.ending(claim.mode());
  }

  /** The node's name, if it is known to have been created. */
  @Nullable String name() {
    return name;
  }

  /** What a grant of the node will carry, or zero if that is not known. */
  long sequence() {
    return sequence;
  }

  /** What the node adds to the record that ends the session: a length, the path, and a number. */
  int bytes() {
    return Integer.BYTES + pathOf(prefix).getBytes(UTF_8).length + 10;
  }

  /** Whether the claim certainly has no node. */
  boolean isAbsent() {
    return name == null && !inDoubt;
  }

  /** The path of the node that this claim knows to be its own. */
  Optional<String> path() {
    return Optional.ofNullable(name).map(this::pathOf);
  }

  /** Whether the path is, or may turn out to be, that of this claim's node. */
  boolean mayHavePath(String path) {
    return (inDoubt && path.startsWith(pathOf(prefix))) || path().equals(Optional.of(path));
  }

  /** Asks a quorum whether the node and its session still exist. */
  CompletableFuture<Reply> check() {
    String own = name;
    return own == null
        ? completedFuture(Reply.Found.NOT_HELD)
        : session.writes.submitIfExists(Op.check(pathOf(own), -1)).thenApply(Reply.Found::of);
  }

  /**
   * Creates the node, and gives the queue that it has joined.
   *
   * @param writer for a downgrade, the node of the admitted write claim
   */
  CompletableFuture<List<String>> create(
      CompletableFuture<FormatNode> registered, @Nullable ClaimNode writer) {
    inDoubt = true;
    String beside = writer == null ? null : writer.name;
    if (writer == null || beside == null) {
      return createAtBack(registered);
    }
    return createBeside(beside, writer.sequence)
        .exceptionallyCompose(AsyncClient.ifMissing(() -> createAtBack(registered)));
  }

  /** A downgrade takes its writer's number, which puts it ahead of every waiter. */
  private CompletableFuture<List<String>> createBeside(String writer, long writersSequence) {
    String own = prefix + QueueNodes.digits(writer);
    byte[] data = StoredQueues.data(session.registration.latestOffset());
    Op create = Op.create(pathOf(own), data, session.root.acl(), CreateMode.EPHEMERAL);
    return session
        .client
        .transact(List.of(Op.check(pathOf(writer), -1), create))
        .thenApply(_ -> {
          name = own;
          sequence = writersSequence;
          inDoubt = false;
          return List.of(own);
        });
  }

  private CompletableFuture<List<String>> createAtBack(CompletableFuture<FormatNode> registered) {
    long offset = session.registration.latestOffset();
    return session
        .appender
        .append(parent, prefix, StoredQueues.data(offset))
        .thenCompose(written -> {
          OpResult.CreateResult created = (OpResult.CreateResult) written.result();
          name = ZKPaths.getNodeFromPath(created.getPath());
          inDoubt = false;
          return czxid(created)
              .thenCompose(czxid -> {
                sequence =
                    session.registration.sequence(registered, czxid, written.format()).orElse(0);
                if (sequence != 0 && sequence != czxid + offset) {
                  // Not awaited, since only an inspector reads the node's data.
                  session.writes.submit(
                      Op.setData(created.getPath(), StoredQueues.data(sequence - czxid), -1));
                }
                List<String> children = written.children();
                return children == null
                    ? session.client.children(parent, null)
                    : completedFuture(children);
              });
        });
  }

  /** Older servers give no stat for a node that a transaction created. */
  private CompletableFuture<Long> czxid(OpResult.CreateResult created) {
    return created.getStat() == null
        ? session.client.read(created.getPath(), null).thenApply(it -> it.getStat().getCzxid())
        : completedFuture(created.getStat().getCzxid());
  }

  /** Gives whether there was a node to delete. */
  CompletableFuture<Boolean> delete() {
    return resolveDoubt()
        .thenCompose(_ -> {
          String own = name;
          if (own == null) {
            return completedFuture(false);
          }
          inDoubt = true;
          return session.writes.submitIfExists(Op.delete(pathOf(own), -1));
        })
        .thenApply(deleted -> {
          forget();
          return deleted;
        });
  }

  /**
   * If the node is in doubt, looks for it by its prefix. The unanswered write may not have reached
   * this server yet, so a new write goes first: the listing then shows every write that was
   * committed before. The leader refuses an old write that arrives even later, because the session
   * has since moved to another connection.
   */
  CompletableFuture<Boolean> resolveDoubt() {
    if (!inDoubt) {
      return completedFuture(true);
    }
    return session
        .writes
        .submitIfExists(Op.check(session.root.path, -1))
        .thenCompose(_ -> session.client.children(parent, null))
        .thenApply(children -> {
          name = children.stream().filter(n -> n.startsWith(prefix)).findAny().orElse(null);
          sequence = 0;
          inDoubt = false;
          return true;
        });
  }

  void forget() {
    name = null;
    sequence = 0;
    inDoubt = false;
  }

  private String pathOf(String child) {
    return parent + "/" + child;
  }
}
