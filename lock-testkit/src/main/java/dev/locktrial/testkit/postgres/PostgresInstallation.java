package dev.locktrial.testkit.postgres;

import dev.locktrial.testkit.ChildProcess;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.process.ExitCleanup;
import dev.locktrial.testkit.process.Lazy;
import dev.locktrial.testkit.process.Platform;
import dev.locktrial.testkit.process.Unprivileged;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.tukaani.xz.XZInputStream;

/** The PostgreSQL binaries and a fresh data directory to copy, both made once for the JVM. */
record PostgresInstallation(String postgres, Path template) {
  private static final Lazy<PostgresInstallation> INSTANCE =
      new Lazy<>(PostgresInstallation::install);

  static PostgresInstallation get() {
    return INSTANCE.get();
  }

  private static PostgresInstallation install() throws IOException {
    Path home = ExitCleanup.get().newDirectory("postgres-binary");
    String own = System.getProperty(Clusters.POSTGRES_BIN);
    Path bin = own == null ? unpack(home) : Path.of(own).toAbsolutePath();
    Path template = Unprivileged.give(Files.createDirectory(home.resolve("template")));
    ChildProcess.run(
        Unprivileged.command(
            bin.resolve("initdb").toString(),
            "--pgdata=" + template,
            "--username=postgres",
            "--auth=trust",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync"));
    return new PostgresInstallation(bin.resolve("postgres").toString(), template);
  }

  private static Path unpack(Path home) throws IOException {
    String resource =
        "postgres-" + Platform.os() + (Platform.isArm() ? "-arm_64" : "-x86_64") + ".txz";
    try (InputStream packed =
            Platform.binary(
                resource, "io.zonky.test.postgres:embedded-postgres-binaries-<platform>");
        InputStream tar = new XZInputStream(new BufferedInputStream(packed))) {
      ChildProcess.run(List.of("tar", "-x", "-o", "-f", "-", "-C", home.toString()), tar);
    }
    // Whatever the umask, the user that runs the server must be able to read it.
    ChildProcess.run(List.of("chmod", "-R", "a+rX", home.toString()));

    return home.resolve("bin");
  }
}
