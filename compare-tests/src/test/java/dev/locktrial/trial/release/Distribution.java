package dev.locktrial.trial.release;

import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.result;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.testkit.ChildProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** A packed distribution, unpacked on first use into a folder whose path has a space. */
enum Distribution {
  FULL("distribution"),
  SMALL("smallDistribution");

  @SuppressWarnings("ImmutableEnumChecker") // It is set once.
  private Path home;

  final Path zip;

  /** How a run ended. */
  record Ended(int status, String out, String err) {}

  /** A run that is going on. Closing it kills it. */
  record Run(Process process) implements AutoCloseable {
    String readLine() throws IOException {
      return process.inputReader(UTF_8).readLine();
    }

    void signal(String name) throws Exception {
      assertThat(
              new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid())
                  .start()
                  .waitFor())
          .isZero();
    }

    Ended end() throws Exception {
      process.getOutputStream().close();
      Future<byte[]> err = inBackground(process.getErrorStream()::readAllBytes);
      String out = process.inputReader(UTF_8).lines().collect(joining("\n"));
      return new Ended(process.waitFor(), out, new String(result(err), UTF_8));
    }

    @Override
    public void close() {
      process.destroyForcibly();
    }
  }

  Distribution(String property) {
    zip = Path.of(System.getProperty(property));
  }

  synchronized Path home() {
    if (home == null) {
      home = unpack();
    }
    return home;
  }

  Run start(Map<String, String> environment, Object... arguments) throws IOException {
    return startThrough(List.of(), environment, arguments);
  }

  Run startThrough(List<String> wrapper, Map<String, String> environment, Object... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(home().resolve("bin/locktrial").toString());
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    ProcessBuilder builder = new ProcessBuilder(command).directory(home().toFile());
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().putAll(environment);
    return new Run(builder.start());
  }

  Ended run(Object... arguments) throws Exception {
    try (Run run = start(Map.of(), arguments)) {
      return run.end();
    }
  }

  private Path unpack() {
    Path folder = ChildProcess.newScratchDirectory("un packed");
    try (FileSystem packed =
            FileSystems.newFileSystem(zip, Map.of("enablePosixFileAttributes", true));
        Stream<Path> entries = Files.walk(packed.getPath("/"))) {
      for (Path entry : entries.filter(Files::isRegularFile).toList()) {
        Path file = folder.resolve(entry.subpath(1, entry.getNameCount()).toString());
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(
            Files.copy(entry, file), Files.getPosixFilePermissions(entry));
      }
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
