package dev.locktrial.trial.sale;

import dev.locktrial.testkit.ChildProcess;
import dev.locktrial.testkit.Port;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.support.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** One of the distribution's Spring Boot applications, as a child process on a loopback port. */
record SpringApp(String name, ChildProcess process, Port port, Path log) implements AutoCloseable {

  /** Settings go in the environment, which process listings do not show. */
  static SpringApp start(
      String name, String jar, Port port, Map<String, String> settings, Path logs) {
    Path file = Path.of(System.getProperty("locktrial.home", "."), "apps", jar + "-app.jar");
    if (!Files.isRegularFile(file)) {
      throw new SaleException(
          file + " is missing; run the sale through ./locktrial or bin/locktrial");
    }
    Path log = logs.resolve(name + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(
                Jvm.command(

                    // A fault holds back the next reply from the stock, which must be that of a
                    // read. So the pool must not check its connections.
                    "-Dcom.zaxxer.hikari.aliveBypassWindowMs=600000",
                    "-Xms128m",
                    "-Xmx384m",
                    "-Djava.io.tmpdir=" + ChildProcess.newScratchDirectory(name),
                    "-jar",
                    file.toString(),
                    // Configuration files in the user's working directory must not be read.
                    "--spring.config.location=classpath:/",
                    "--server.port=" + port.address().port()))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    // The user's own settings, above all LOCKTRIAL_URL, must not lead the sale to real servers.
    builder.environment().keySet().retainAll(Set.of("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ"));
    builder.environment().put("SPRING_APPLICATION_JSON", ResultsFolder.json(settings));
    return new SpringApp(name, ChildProcess.start(builder), port, log);
  }

  String address() {
    return "http://" + port.address();
  }

  /** Polls until the condition holds, and fails if this process ends first. */
  void await(String what, BooleanSupplier condition) throws InterruptedException {
    // A shop's start includes its lock's sit-out, which is the term, and so up to two minutes.
    long deadline = System.nanoTime() + Duration.ofMinutes(5).toNanos();
    while (!condition.getAsBoolean()) {
      if (!process.isAlive() || System.nanoTime() - deadline > 0) {
        String problem = process.isAlive() ? "took too long to" : "ended before it could";
        throw new SaleException("%s %s %s; see %s".formatted(name, problem, what, log));
      }
      Thread.sleep(200);
    }
  }

  @Override
  public void close() {
    process.close();
    port.close();
  }
}
