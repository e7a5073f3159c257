package dev.locktrial.testkit;

import dev.locktrial.testkit.process.Directories;
import dev.locktrial.testkit.server.ClusterContext;
import dev.locktrial.testkit.server.FileBackup;
import dev.locktrial.testkit.server.Server;
import dev.locktrial.testkit.server.ServerGroup;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;

/** Makes a {@link Cluster} of one process, from any server program that listens on a TCP port. */
public final class SingleServer {
  private static final int CONNECT_TIMEOUT_MILLIS = 1000;

  private SingleServer() {}

  /**
   * Returns once the server accepts connections. Its URL is {@code scheme://host:port}.
   *
   * @param command is given the address to listen on and a folder for the server's data, which both
   *     stay the same across restarts. A backup is a copy of that folder. Paths must be absolute.
   */
  public static Cluster start(
      String scheme, String version, BiFunction<Address, Path, List<String>> command) {
    return ClusterContext.build(
        "server",
        ServerOptions.defaults(),
        context -> new Group(scheme, new Program(context, version, command)));
  }

  private static final class Program extends Server implements FileBackup.Source {
    private final String version;
    private final BiFunction<Address, Path, List<String>> command;
    private final Path data;

    Program(ClusterContext context, String version, BiFunction<Address, Path, List<String>> command)
        throws IOException {
      super(context, "server");
      this.version = version;
      this.command = command;
      data = Files.createDirectory(directory.resolve("data"));
    }

    @Override
    protected List<String> prepare() {
      return command.apply(address(), data);
    }

    @Override
    protected boolean answers() throws IOException {
      try (Socket socket = new Socket()) {
        socket.connect(
            new InetSocketAddress(address().host(), address().port()), CONNECT_TIMEOUT_MILLIS);
        return true;
      }
    }

    @Override
    protected String version() {
      return version;
    }

    @Override
    public void saveTo(Path copy) throws IOException {
      Directories.copy(data, copy, _ -> true);
    }

    @Override
    public void loadFrom(Path copy) throws IOException {
      Directories.delete(data);
      Directories.copy(copy, data, _ -> true);
    }
  }

  private static final class Group extends ServerGroup<Program> {
    private final String scheme;

    Group(String scheme, Program server) {
      super(server.context);
      this.scheme = scheme;
      servers.add(server);
      server.start();
    }

    @Override
    protected String url(String address) {
      return scheme + "://" + address;
    }

    @Override
    public Program primary() {
      return servers.getFirst();
    }

    @Override
    public synchronized Backup backUp() {
      return new FileBackup<>(this);
    }

    @Override
    protected boolean canLose(Program primary) {
      return false;
    }

    @Override
    protected void replace(Program lost) {}

    @Override
    protected void awaitMembers() {}
  }
}
