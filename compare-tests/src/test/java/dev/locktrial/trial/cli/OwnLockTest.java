package dev.locktrial.trial.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.subject.StorePlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the example apart from the trial's own class path, as a user's jar would be. */
@Tag("servers")
class OwnLockTest {
  private static final Path EXAMPLE = Path.of("../examples/own-lock/src/main");
  private static final String SERVICES = "META-INF/services/" + StorePlugin.class.getName();

  @TempDir Path folder;

  @Test
  void aUsersClassIsTriedOnTheServersThatItAsksFor() throws IOException {
    Path classes = compile("MyLock");
    Path out = folder.resolve("out");

    Invocation compare =
        Invocation.of(
            "compare",
            "--classpath=" + classes,
            "--subjects=com.acme.MyLock",
            "--faults=none,holder-pause,failover",
            "--workers=2",
            "--term=1500ms",
            "--out=" + out);

    assertThat(compare.status()).as(compare.out()).isZero();
    assertThat(compare.out())
        .containsPattern("com.acme.MyLock +safe +safe-with-fencing +not-applicable");
    assertThat(out.resolve("cells/com.acme.MyLock/none/history.jsonl"))
        .content()
        .contains("\"termMillis\":1500", "\"w2\"", "\"--classpath\"")
        .doesNotContain("\"w3\"");
  }

  @Test
  void aUsersPlugInBringsAServerThatTheTrialStartsAndBreaks() throws IOException {
    Path classes = compile("LeaseServer", "LeaseServerLock", "LeaseServerPlugin");
    listPlugIns(classes, Files.readString(EXAMPLE.resolve("resources/" + SERVICES)));
    Path out = folder.resolve("out");

    Invocation compare =
        Invocation.of(
            "compare",
            "--classpath=" + classes,
            "--subjects=acme-lease",
            "--faults=holder-partition,server-restart,restore",
            "--workers=3",
            "--out=" + out);

    assertThat(compare.status()).as(compare.out()).isZero();
    assertThat(compare.out()).containsPattern("acme-lease( +safe-with-fencing){3}");
    assertThat(out.resolve("cells/acme-lease/server-restart/history.jsonl"))
        .content()
        .contains("\"LeaseServer\":\"1.0\"", "\"--classpath\"");
    assertThat(Invocation.of("compare", "--classpath=" + classes, "--subjects=acme").err())
        .contains("stock-spring-jdbc, acme-lease, synchronized");
  }

  @Test
  void aPlugInThatCannotBeLoadedIsBadUsage() throws IOException {
    listPlugIns(folder, "com.acme.Missing");

    Invocation compare = Invocation.of("compare", "--classpath=" + folder);

    assertThat(compare.status()).isEqualTo(2);
    assertThat(compare.err()).hasLineCount(1).contains("com.acme.Missing");
  }

  private Path compile(String... names) throws IOException {
    Path classes = Files.createDirectory(folder.resolve("my classes"));
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
    for (String name : names) {
      arguments.add(EXAMPLE.resolve("java/com/acme/" + name + ".java").toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    return classes;
  }

  private static void listPlugIns(Path classes, String names) throws IOException {
    Path file = classes.resolve(SERVICES);
    Files.createDirectories(file.getParent());
    Files.writeString(file, names);
  }
}
