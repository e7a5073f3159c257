package dev.locktrial.testkit.process;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** What the kit needs to know about the machine. */
public final class Platform {
  private Platform() {}

  /** {@code linux} or {@code darwin}. */
  public static String os() {
    return switch (System.getProperty("os.name")) {
      case "Linux" -> "linux";
      case "Mac OS X" -> "darwin";
      default -> throw unsupported();
    };
  }

  public static boolean isArm() {
    return switch (System.getProperty("os.arch")) {
      case "amd64", "x86_64" -> false;
      case "aarch64" -> true;
      default -> throw unsupported();
    };
  }

  public static void requireSupported() {
    os();
    isArm();
  }

  /** Looks on the PATH, then in /usr/sbin, which an ordinary user's PATH often lacks. */
  public static Optional<Path> find(String program) {
    String path = System.getenv().getOrDefault("PATH", "") + ":/usr/sbin";
    return Arrays.stream(path.split(":"))
        .map(directory -> Path.of(directory, program).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  public static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** Opens a server binary that a Maven artifact has put on the class path. */
  public static InputStream binary(String resource, String artifact) {
    InputStream in = Platform.class.getResourceAsStream("/" + resource);
    if (in == null) {
      throw new IllegalStateException(
          resource + " is not on the class path. It comes from " + artifact + ".");
    }
    return in;
  }

  private static UnsupportedOperationException unsupported() {
    return new UnsupportedOperationException(
        "The test servers run on Linux and macOS, on x86-64 and ARM64, and this is %s on %s. On Windows, use WSL."
            .formatted(System.getProperty("os.name"), System.getProperty("os.arch")));
  }
}
