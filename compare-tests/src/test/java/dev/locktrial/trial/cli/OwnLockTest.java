package dev.locktrial.trial.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the example apart from the trial's own class path, as a user's jar would be. */
@Tag("servers")
class OwnLockTest {
  private static final Path EXAMPLE =
      Path.of("../examples/own-lock/src/main/java/com/acme/MyLock.java");

  @TempDir Path folder;

  @Test
  void aUsersClassIsTriedOnTheServersThatItAsksFor() throws IOException {
    Path classes = Files.createDirectory(folder.resolve("my classes"));
    int compiled =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-proc:none", "-d", classes.toString(), EXAMPLE.toString());
    assertThat(compiled).isZero();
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
}
