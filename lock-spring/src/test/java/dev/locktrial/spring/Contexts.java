package dev.locktrial.spring;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Starts applications that have the starter and little else. */
final class Contexts {
  static final ApplicationContextRunner BARE =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(LocktrialAutoConfiguration.class));
  static final ApplicationContextRunner IN_MEMORY =
      BARE.withPropertyValues("locktrial.url=memory:");

  private Contexts() {}
}
