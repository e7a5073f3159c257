package dev.locktrial.testkit.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Copies and deletes directory trees, and sets who may read them. */
public final class Directories {
  private Directories() {}

  /** Lets a server that runs as another user reach its files, while nobody can list them. */
  public static void allowTraversal(Path directory) throws IOException {
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx--x--x"));
  }

  /** Writes a file that only its owner can read, since configuration may hold a password. */
  public static Path writePrivate(Path file, String text) throws IOException {
    Files.deleteIfExists(file);
    Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    return Files.writeString(file, text);
  }

  /** Keeps owners and permissions, and skips what a running server deletes meanwhile. */
  public static void copy(Path from, Path to, Predicate<Path> wanted) throws IOException {
    try {
      Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES);
      for (Path entry : entries(from)) {
        if (wanted.test(entry)) {
          copy(entry, to.resolve(entry.getFileName()), wanted);
        }
      }
    } catch (NoSuchFileException e) {
      if (Files.exists(from)) {
        throw e;
      }
    }
  }

  public static void delete(Path path) throws IOException {
    try {
      for (Path entry : entries(path)) {
        delete(entry);
      }
      Files.delete(path);
    } catch (NoSuchFileException expected) {
      // It is gone already.
    }
  }

  /** What a directory holds; nothing for any other file. */
  static List<Path> entries(Path path) throws IOException {
    if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(path)) {
      return entries.toList();
    }
  }
}
