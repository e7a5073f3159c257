package dev.locktrial.trial.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles every Java block of the manual and runs it, with real servers for the hosts that it
 * names.
 */
@Tag("servers")
class SamplesTest {
  private static final Pattern BLOCK = Pattern.compile("(?s)```java\\R(.*?)```");
  private static final Pattern LOCK_URL = Pattern.compile("\"[a-z:-]+://[^\"]*\"");
  private static final Pattern BEAN = Pattern.compile("(?m)^class (\\w+)");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

  private static final String IMPORTS =
      """
      java.time.* java.util.* java.util.concurrent.locks.Lock dev.locktrial.* dev.locktrial.fence.*
      dev.locktrial.inspect.* dev.locktrial.jdbc.fence.* dev.locktrial.redis.fence.* dev.locktrial.spring.*
      dev.locktrial.testkit.* reactor.core.publisher.Mono reactor.core.scheduler.Schedulers
      io.reactivex.rxjava3.core.Single org.springframework.beans.factory.annotation.Autowired
      org.springframework.integration.support.locks.LockRegistry org.springframework.stereotype.Service
      org.springframework.transaction.annotation.Transactional\
      """
          .replaceAll("\\S+", "import $0;");

  @AutoClose private static final SampleServers SERVERS = new SampleServers();

  @TempDir static Path classes;

  private static List<Path> pages() throws IOException {
    try (Stream<Path> top = Files.list(Path.of(".."));
        Stream<Path> docs = Files.list(Path.of("../docs"))) {
      return Stream.concat(top, docs)
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .toList();
    }
  }

  @TestFactory
  Stream<DynamicTest> everySampleCompilesAndRuns() throws IOException {
    List<String> names = new ArrayList<>();
    List<String> arguments =
        new ArrayList<>(
            List.of("-proc:none", "-parameters", "-encoding", "UTF-8", "-d", classes.toString()));
    for (Path page : pages()) {
      for (MatchResult block : BLOCK.matcher(Files.readString(page)).results().toList()) {
        String name = page.getFileName().toString().replaceAll("\\W", "_") + names.size();
        names.add(name);
        arguments.add(
            Files.writeString(classes.resolve(name + ".java"), source(name, block.group(1)))
                .toString());
      }
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(status).as(errors.toString(UTF_8)).isZero();
    return names.stream().map(name -> DynamicTest.dynamicTest(name, () -> run(name)));
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    for (Path page : pages()) {
      for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).as("a link in %s", page).exists();
        if (link.group(2) != null) {
          assertThat(Files.readAllLines(target))
              .as("%s in %s", link.group(), page)
              .filteredOn(line -> line.startsWith("#"))
              .map(heading ->
                  heading
                      .replaceAll("[^\\w -]", "")
                      .strip()
                      .toLowerCase(Locale.ROOT)
                      .replace(' ', '-'))
              .contains(link.group(2));
        }
      }
    }
  }

  private static String source(String name, String block) {
    String code =
        LOCK_URL
            .matcher(block)
            .replaceAll("url($0)")
            .replace("LockService.connect(", "connect(")
            .replace(".build();", ".build().close();");
    Matcher bean = BEAN.matcher(code);
    boolean declares = bean.find();
    return "%s public class %s extends %s { protected void run() throws Exception { %s\n} %s }"
        .formatted(
            IMPORTS,
            name,
            Sample.class.getName(),
            declares ? "callInSpring(" + bean.group(1) + ".class);" : code,
            declares ? bean.replaceFirst("static $0") : "");
  }

  private static void run(String name) throws Exception {
    ClassLoader usual = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, usual)) {
      // Spring makes its proxies in this loader.
      Thread.currentThread().setContextClassLoader(loader);
      loader.loadClass(name).asSubclass(Sample.class).getConstructor().newInstance().runOn(SERVERS);
    } finally {
      Thread.currentThread().setContextClassLoader(usual);
    }
  }
}
