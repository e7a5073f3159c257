package dev.locktrial.trial.report;

import dev.locktrial.testkit.process.Directories;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/**
 * Keeps other runs out of a results folder, by locking a marker file in it. The marker also shows
 * that locktrial made the folder, and so may delete from it.
 */
public final class FolderLock implements AutoCloseable {
  private static final String MARKER = ".locktrial";

  private final FileChannel marker;

  private FolderLock(FileChannel marker) {
    this.marker = marker;
  }

  /** Takes a folder that is new, empty or ours, and removes an earlier comparison from it. */
  public static FolderLock take(Path root) throws FolderException, IOException {
    return replacing(
        root,
        ResultsFolder.RESULTS,
        ResultsFolder.REPORT,
        ResultsFolder.SUMMARY,
        ResultsFolder.CELLS);
  }

  /** Takes such a folder, and removes only the named files and folders. */
  public static FolderLock replacing(Path root, String... outdated)
      throws FolderException, IOException {
    if (Files.exists(root) && !Files.exists(root.resolve(MARKER)) && !isEmptyFolder(root)) {
      throw new FolderException(
          root + " exists and was not made by locktrial; give --out a new or empty folder");
    }
    FileChannel marker = openMarker(root);
    try {
      if (!tryLock(marker)) {
        throw new FolderException(root + " is in use by another run; give --out another folder");
      }
      for (String name : outdated) {
        Directories.delete(root.resolve(name));
      }
      return new FolderLock(marker);
    } catch (FolderException | IOException e) {
      marker.close();
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    marker.close();
  }

  private static FileChannel openMarker(Path root) throws FolderException, IOException {
    try {
      if (!Files.isDirectory(root)) {
        Files.createDirectories(root);
      }
      return FileChannel.open(
          root.resolve(MARKER), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    } catch (FileSystemException e) {
      String why = e.getReason() == null ? "" : " (" + e.getReason() + ")";
      throw new FolderException(root + " cannot be written" + why + "; give --out another folder");
    }
  }

  private static boolean tryLock(FileChannel marker) throws IOException {
    try {
      return marker.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  private static boolean isEmptyFolder(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return false;
    }
    try (Stream<Path> entries = Files.list(path)) {
      return entries.findAny().isEmpty();
    }
  }
}
