package dev.locktrial.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.locktrial.LockService;
import dev.locktrial.LockUnavailableException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import org.assertj.core.api.AbstractStringAssert;

/** Checks how {@code connect} fails. */
public final class Refusals {
  /** Every password in a test contains this, so that a leak of any of them shows. */
  public static final String SECRET = "hunter2";

  private Refusals() {}

  /** Asserts that connecting fails within seconds and leaks no password; returns the message. */
  public static AbstractStringAssert<?> assertRefused(String url) {
    long start = System.nanoTime();
    LockUnavailableException failure =
        catchThrowableOfType(
            LockUnavailableException.class, () -> LockService.connect(url).close());
    assertThat(failure).as("the failure to connect").isNotNull();
    assertThat(Locks.since(start)).isLessThan(Duration.ofSeconds(8));
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain(SECRET);
    return assertThat(failure.getMessage());
  }
}
