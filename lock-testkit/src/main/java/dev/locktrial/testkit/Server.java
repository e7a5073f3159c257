package dev.locktrial.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
abstract class Server implements Node {
  private static final int LOG_LINES = 15;

  final Site site;
  final Path directory;

  /** Governs every connection between this server and its peers and monitors. */
  final Valve isolation = new Valve();

  private final String name;
  private final Address address;
  private volatile @Nullable ChildProcess process;

  Server(Site site, String name) throws IOException {
    this.site = site;
    this.name = name;
    directory = site.newDirectory(name);
    address = site.reserveAddress();
    site.onClose(this::kill);
  }

  /** Writes the files that the server needs for this start, and gives its command. */
  abstract List<String> prepare() throws IOException;

  abstract boolean answers() throws IOException, SQLException;

  /** Empty for a server that holds no data. */
  String version() throws IOException, SQLException {
    return "";
  }

  @Override
  public long moveExpiries(Duration jump) {
    return 0;
  }

  /** Frees what a killed process leaves outside its directory. */
  void tidy() {}

  /** The address under which peers know this server, and which they pass on to clients. */
  Address announced() {
    return address;
  }

  /** Starts the servers side by side. */
  static void startAll(List<? extends Server> servers) {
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

  /** Running and not paused, so a question to it will not hang. */
  final boolean isAwake() {
    ChildProcess current = process;
    return current != null && current.isAlive() && !current.isPaused();
  }

  /** Awake, and not cut off from its peers. */
  final boolean isReachable() {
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
      tidy();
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
    site.requireOpen();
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
      site.await(this + " to answer", () -> !isRunning() || answers());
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
