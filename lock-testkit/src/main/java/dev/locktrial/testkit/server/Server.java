package dev.locktrial.testkit.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.locktrial.testkit.ChildProcess;
import dev.locktrial.testkit.Node;
import dev.locktrial.testkit.ServerOptions;
import dev.locktrial.testkit.proxy.FaultSwitch;
import dev.locktrial.url.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server process that keeps its address and directory across restarts. */
public abstract class Server implements Node {
  private static final int LOG_LINES = 15;

  public final ClusterContext context;
  protected final ServerOptions options;
  public final Path directory;

  /** Breaks every connection between this server and its peers and monitors. */
  public final FaultSwitch isolation = new FaultSwitch();

  private final String name;
  private final Address address;
  private volatile @Nullable ChildProcess process;

  public Server(ClusterContext context, String name) throws IOException {
    this.context = context;
    options = context.options;
    this.name = name;
    directory = context.newDirectory(name);
    address = context.reserveAddress();
    context.onClose(this::kill);
  }

  /** Writes the files that the server needs for this start, and gives its command. */
  protected abstract List<String> prepare() throws IOException;

  protected abstract boolean answers() throws IOException, SQLException;

  /** Empty for a server that holds no data. */
  protected String version() throws IOException, SQLException {
    return "";
  }

  @Override
  public long moveExpiries(Duration jump) {
    return 0;
  }

  /** Frees what a killed process leaves outside its directory. */
  protected void cleanUpAfterKill() {}

  /** The address under which peers know this server, and which they pass on to clients. */
  public Address announced() {
    return address;
  }

  /** Starts the servers side by side. */
  public static void startAll(List<? extends Server> servers) {
    servers.forEach(Server::launch);
    servers.forEach(Server::awaitAnswer);
  }

  @Override
  public final Address address() {
    return address;
  }

  @Override
  public final boolean isRunning() {
    ChildProcess current = process;
    return current != null && current.isAlive();
  }

  /** Running and not paused, so a request to it will not hang. */
  public final boolean isAwake() {
    ChildProcess current = process;
    return current != null && current.isAlive() && !current.isPaused();
  }

  /** Awake, and not cut off from its peers. */
  public final boolean isReachable() {
    return isAwake() && !isolation.isBroken();
  }

  @Override
  public void start() {
    if (!isRunning()) {
      startAll(List.of(this));
    }
  }

  @Override
  public final synchronized void kill() {
    if (process != null) {
      process.kill();
      cleanUpAfterKill();
    }
  }

  @Override
  public final synchronized void pause() {
    if (process == null || !process.isAlive()) {
      throw new IllegalStateException("Cannot pause " + this + ", which is not running");
    }
    process.pause();
  }

  @Override
  public final synchronized void resume() {
    if (process != null && process.isPaused()) {
      process.resume();
    }
  }

  @Override
  public final String toString() {
    return name + " at " + address;
  }

  private synchronized void launch() {
    context.requireOpen();
    if (isRunning()) {
      return;
    }
    try {
      process =
          ChildProcess.start(
              new ProcessBuilder(prepare())
                  .directory(directory.toFile())
                  .redirectErrorStream(true)
                  .redirectOutput(log().toFile()));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start " + this, e);
    }
  }

  private void awaitAnswer() {
    try {
      context.await(this + " to answer", () -> !isRunning() || answers());
    } catch (IllegalStateException e) {
      throw new IllegalStateException(e.getMessage() + endOfLog(), e);
    }
    if (!isRunning()) {
      throw new IllegalStateException(this + " ended while starting" + endOfLog());
    }
  }

  private Path log() {
    return directory.resolve("server.log");
  }

  private String endOfLog() {
    try {
      List<String> lines = Files.readAllLines(log(), ISO_8859_1);
      return ". Its log ends:\n"
          + String.join("\n", lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size()));
    } catch (IOException e) {
      return "";
    }
  }
}
