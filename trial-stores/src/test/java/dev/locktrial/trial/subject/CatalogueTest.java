package dev.locktrial.trial.subject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogueTest {
  private final Catalogue catalogue = Catalogue.load();

  public static final class Duplicate implements StorePlugin {
    @Override
    public List<Subject> subjects() {
      return List.of(Subject.backend("redis", Servers.REDIS));
    }
  }

  public static final class Misnamed implements StorePlugin {
    @Override
    public List<Subject> subjects() {
      return List.of(Subject.backend("a/b", Servers.REDIS));
    }
  }

  @Test
  void subjectsAreListedByGroupAndThenByStore() {
    assertThat(catalogue.subjects())
        .extracting(Subject::name)
        .containsSubsequence(
            "none redis redisson redlock zookeeper postgres postgres-advisory stock-redisson stock-redlock stock-curator stock-spring-jdbc synchronized setnx setnx-ttl setnx-owner setnx-watchdog setnx-unique-key redisson-fixed-lease"
                .split(" "));
  }

  @Test
  void aUsualRunHasNoLockTheBackendsAndTwoLibraries() {
    assertThat(catalogue.usual())
        .containsAll(catalogue.backends())
        .filteredOn(subject -> subject.group() != Subject.Group.BACKEND)
        .extracting(Subject::name)
        .containsExactly("none", "stock-redisson", "stock-curator");
  }

  @Test
  void onlyABackendHasALockUrlAndItsSitOutIsShortenedWithTheTerm() {
    assertThat(lockUrl("redis", "redis://h")).contains("redis://h?lease=2000ms&sitOut=2000ms");
    assertThat(lockUrl("postgres-advisory", "jdbc:postgresql://h?user=u"))
        .contains("advisory:jdbc:postgresql://h?user=u&lease=2000ms");
    assertThat(lockUrl("setnx", "redis://h")).isEmpty();
  }

  @Test
  void serversThatNoPlugInStartsAreRefused() {
    assertThat(catalogue.pluginOf(Servers.NONE)).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> catalogue.pluginOf(new Servers("ETCD", "etcd")))
        .withMessageContaining("No plug-in starts the servers ETCD");
  }

  @ParameterizedTest
  @ValueSource(classes = {Duplicate.class, Misnamed.class})
  void aSubjectWhoseNameIsTakenOrUnfitForAFolderIsRefused(Class<?> plugin, @TempDir Path jar)
      throws IOException {
    Path services = Files.createDirectories(jar.resolve("META-INF/services"));
    Files.writeString(services.resolve(StorePlugin.class.getName()), plugin.getName());

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Catalogue.load(List.of(jar)))
        .withMessageContaining(plugin.getName() + " names a subject");
  }

  private Optional<String> lockUrl(String subject, String servers) {
    return catalogue.subject(subject).lockUrl(servers, Duration.ofSeconds(2));
  }
}
