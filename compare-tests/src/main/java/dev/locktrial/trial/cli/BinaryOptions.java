package dev.locktrial.trial.cli;

import dev.locktrial.testkit.Clusters;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that put a user's own server programs in place of the packed ones. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BinaryOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Option(
      names = "--redis-server",
      paramLabel = "FILE",
      description = "Run this redis-server or valkey-server.")
  @Nullable Path redisServer;

  @Option(
      names = "--postgres-bin",
      paramLabel = "DIR",
      description = "Run the postgres and initdb of this folder.")
  @Nullable Path postgresBin;

  /** Checks that servers can be started here, and tells the test kit which. */
  void apply() {
    try {
      Clusters.requireSupportedPlatform();
    } catch (UnsupportedOperationException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
    if (redisServer != null) {
      requireProgram(redisServer);
      System.setProperty(Clusters.REDIS_SERVER, redisServer.toString());
    }
    if (postgresBin != null) {
      requireProgram(postgresBin.resolve("postgres"));
      requireProgram(postgresBin.resolve("initdb"));
      System.setProperty(Clusters.POSTGRES_BIN, postgresBin.toString());
    }
  }

  private void requireProgram(Path file) {
    if (!Files.isRegularFile(file) || !Files.isExecutable(file)) {
      throw new ParameterException(spec.commandLine(), file + " is not a program that can be run");
    }
  }
}
