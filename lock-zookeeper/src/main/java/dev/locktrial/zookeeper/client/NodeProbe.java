package dev.locktrial.zookeeper.client;

import dev.locktrial.url.Address;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import javax.security.sasl.SaslClient;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ClientCnxn;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.AuthPacket;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.GetSASLRequest;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.SyncRequest;

/**
 * Asks for one node in a session of its own. It speaks the protocol itself, because ZooKeeper's
 * client starts two threads and logs a dozen lines for each session.
 */
public final class NodeProbe {
  private static final int PASSWORD_BYTES = 16;
  private static final int LONGEST_REPLY = 1024;

  private NodeProbe() {}

  public static boolean isMissing(String path, Address server, Settings settings, Duration timeout)
      throws IOException {
    int millis = (int) timeout.toMillis();
    try (Socket plain = new Socket()) {
      Socket socket = settings.connect(plain, server, millis);
      exchange(socket, new ConnectRequest(0, 0, millis, 0, new byte[PASSWORD_BYTES], false));
      if (settings.credentials.isPresent()) {
        authenticate(socket, settings.credentials.get());
      }
      // A follower may not have heard of the node yet.
      exchange(socket, new RequestHeader(1, OpCode.sync), new SyncRequest("/"));
      ReplyHeader found = new ReplyHeader();
      found.deserialize(
          exchange(socket, new RequestHeader(2, OpCode.exists), new ExistsRequest(path, false)),
          "");
      exchange(socket, new RequestHeader(3, OpCode.closeSession));
      return found.getErr() == Code.NONODE.intValue();
    }
  }

  private static void authenticate(Socket socket, Credentials credentials) throws IOException {
    if (!credentials.sasl()) {
      AuthPacket digest = new AuthPacket(0, "digest", credentials.digest());
      exchange(socket, new RequestHeader(ClientCnxn.AUTHPACKET_XID, OpCode.auth), digest);
      return;
    }
    SaslClient sasl = credentials.newSaslClient();
    byte[] token = {};
    while (!sasl.isComplete()) {
      BinaryInputArchive reply =
          exchange(socket, new RequestHeader(0, OpCode.sasl), new GetSASLRequest(token));
      new ReplyHeader().deserialize(reply, "");
      token = sasl.evaluateChallenge(reply.readBuffer(""));
    }
  }

  /** Each message is its length and then its records. */
  private static BinaryInputArchive exchange(Socket socket, Record... request) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (Record part : request) {
      part.serialize(BinaryOutputArchive.getArchive(body), "");
    }
    ByteBuffer message = ByteBuffer.allocate(Integer.BYTES + body.size());
    socket.getOutputStream().write(message.putInt(body.size()).put(body.toByteArray()).array());

    DataInputStream in = new DataInputStream(socket.getInputStream());
    int length = in.readInt();
    if (length < 0 || length > LONGEST_REPLY) {
      throw new IOException("The reply is not ZooKeeper's");
    }
    return BinaryInputArchive.getArchive(new ByteArrayInputStream(in.readNBytes(length)));
  }
}
