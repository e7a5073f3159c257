package dev.locktrial.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.zookeeper.client.AsyncClient;
import dev.locktrial.zookeeper.client.Settings;
import dev.locktrial.zookeeper.layout.FormatNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.data.ACL;

/** The node above all locks: its format, and the ACL that everything below it copies. */
final class RootNode {
  final String path;
  private final AsyncClient client;
  private final Settings settings;
  private volatile List<ACL> acl;

  RootNode(AsyncClient client, Settings settings) {
    this.client = client;
    this.settings = settings;
    this.path = settings.root;
    this.acl = settings.credentials.isPresent() ? Ids.CREATOR_ALL_ACL : Ids.OPEN_ACL_UNSAFE;
  }

  /** The same root, for the next session. */
  RootNode forNextSession(AsyncClient next) {
    RootNode root = new RootNode(next, settings);
    root.acl = acl;
    return root;
  }

  List<ACL> acl() {
    return acl;
  }

  /** Creates what is missing, and fails if what is there cannot be used. */
  CompletableFuture<FormatNode> open() {
    return client
        .acl(path)
        .exceptionallyCompose(
            AsyncClient.ifMissing(() -> createWithAncestors().thenCompose(_ -> client.acl(path))))
        .thenAccept(this::adopt)
        .thenCompose(_ -> create(path + FormatNode.NODE, FormatNode.OF_A_NEW_ROOT.getBytes(UTF_8)))
        .thenCompose(_ -> format());
  }

  CompletableFuture<FormatNode> format() {
    return client.read(path + FormatNode.NODE, null).thenApply(node -> new FormatNode(path, node));
  }

  /** Creates nothing, and fails if what is there has another format. */
  CompletableFuture<?> checkFormat() {
    return client
        .find(path + FormatNode.NODE, null)
        .thenApply(found -> found.map(node -> new FormatNode(path, node)));
  }

  private CompletableFuture<Boolean> createWithAncestors() {
    // Ancestors are open to everyone, so that other users can have roots there. Their results are
    // ignored, because an ancestor that this user may not create may exist already.
    for (int end = path.indexOf('/', 1); end > 0; end = path.indexOf('/', end + 1)) {
      create(path.substring(0, end), new byte[0], Ids.OPEN_ACL_UNSAFE);
    }
    return create(path, new byte[0]);
  }

  /** Creates a persistent node with the root's ACL, and gives whether it was missing. */
  CompletableFuture<Boolean> create(String node, byte[] data) {
    return create(node, data, acl);
  }

  private CompletableFuture<Boolean> create(String node, byte[] data, List<ACL> rights) {
    return client.writeUnless(
        Code.NODEEXISTS, Op.create(node, data, rights, CreateMode.PERSISTENT));
  }

  private void adopt(List<ACL> found) {
    for (ACL entry : found) {
      // The right to delete a node is kept by its parent, so an open root cannot protect a lock.
      if (settings.credentials.isPresent()
          && entry.getId().equals(Ids.ANYONE_ID_UNSAFE)
          && (entry.getPerms() & ~ZooDefs.Perms.READ) != 0) {
        throw new IllegalStateException(
            "%s is open to anonymous clients, so credentials would protect nothing. Restrict its ACL, or choose a new root"
                .formatted(path));
      }
      // ZooKeeper hides digests from a user without ADMIN, and a hidden one cannot be copied.
      if (entry.getId().getScheme().equals("digest") && entry.getId().getId().endsWith(":x")) {
        throw new IllegalStateException(
            "authentication failed: the password is wrong, or the user lacks ADMIN on " + path);
      }
    }
    // ZooKeeper asks the list whether it contains null, which an immutable one refuses.
    acl = new ArrayList<>(found);
  }
}
