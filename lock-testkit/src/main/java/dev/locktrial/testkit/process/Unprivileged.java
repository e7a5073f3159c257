package dev.locktrial.testkit.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** Runs programs that refuse to be root as {@code nobody}. For other users it changes nothing. */
public final class Unprivileged {
  private static final int NOBODY = 65_534;
  private static final Lazy<Boolean> ROOT =
      new Lazy<>(
          () -> Files.getAttribute(ExitCleanup.get().newDirectory("owner"), "unix:uid").equals(0));

  private Unprivileged() {}

  public static List<String> command(String... command) {
    if (!ROOT.get()) {
      return List.of(command);
    }
    Path setpriv =
        Platform.find("setpriv")
            .orElseThrow(() ->
                new IllegalStateException(
                    "PostgreSQL refuses to run as root. Run as another user, or install setpriv (util-linux)."));
    return Stream.concat(
            Stream.of(
                setpriv.toString(), "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"),
            Stream.of(command))
        .toList();
  }

  public static Path give(Path path) throws IOException {
    return ROOT.get() ? Files.setAttribute(path, "unix:uid", NOBODY) : path;
  }

  /** Writes a file that only the program can read. It appears whole, in case of a reload. */
  public static Path write(Path file, String text) throws IOException {
    Path draft =
        give(Directories.writePrivate(file.resolveSibling(file.getFileName() + ".new"), text));
    return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
