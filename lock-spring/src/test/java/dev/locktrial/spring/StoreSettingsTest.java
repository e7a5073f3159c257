package dev.locktrial.spring;

import static dev.locktrial.spring.Contexts.BARE;
import static dev.locktrial.spring.Contexts.IN_MEMORY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.LockService;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreSettingsTest {
  /** A backend that lock-spring has never heard of. It only says what it was opened with. */
  public static final class OutsideBackend implements Backend {
    @Override
    public String name() {
      return "outside-sql";
    }

    @Override
    public List<String> schemes() {
      return List.of("outside:jdbc:one", "outside:jdbc:two");
    }

    @Override
    public Set<String> options() {
      return Set.of("user");
    }

    @Override
    public Store open(StoreContext context) {
      throw new IllegalArgumentException(
          context.url().scheme() + " as " + context.url().text("user").orElseThrow());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"outside-sql", "OUTSIDE_SQL", "outsideSql"})
  void anyInstalledJdbcBackendCanUseTheDataSourceSettings(String name) {
    BARE.withPropertyValues(
            "locktrial.backend=" + name,
            "spring.datasource.url=jdbc:two://localhost/shop",
            "spring.datasource.username=ann")
        .run(context ->
            assertThat(context).getFailure().hasRootCauseMessage("outside:jdbc:two as ann"));
  }

  @Test
  void anUnknownBackendIsRefusedWithTheChoicesAndWithoutItsValue() {
    BARE.withPropertyValues("locktrial.backend=redis://:secret@localhost")
        .run(context ->
            assertThat(context)
                .getFailure()
                .hasMessageContaining("postgres, postgres-advisory, redis, redisson")
                .hasMessageNotContaining("secret"));
  }

  @Test
  void anUnknownBackendOfANamedServiceIsRefusedUnderItsOwnProperty() {
    BARE.withPropertyValues("locktrial.services.orders.backend=rediz")
        .run(context ->
            assertThat(context)
                .getFailure()
                .hasMessageContaining("locktrial.services.orders.backend is none of"));
  }

  @Test
  void aBackendForWhichSpringHasNoSettingsNeedsAUrl() {
    BARE.withPropertyValues("locktrial.backend=redlock")
        .run(context -> assertThat(context).getFailure().hasMessageContaining("Set a url"));
  }

  @Test
  void anEmptyBackendCountsAsNotSet() {
    IN_MEMORY
        .withPropertyValues("locktrial.backend=")
        .run(context -> assertThat(context).hasSingleBean(LockService.class));
  }
}
