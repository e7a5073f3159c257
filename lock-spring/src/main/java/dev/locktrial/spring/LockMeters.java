package dev.locktrial.spring;

import dev.locktrial.LockListener;
import dev.locktrial.LockService;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * Counts each service's waits, holds, time-outs and losses. Lock names are not used as tags,
 * because there may be any number of them.
 */
final class LockMeters implements LockServiceCustomizer, MeterBinder {
  /** A service may connect before the application's registry exists. */
  private final CompositeMeterRegistry registries = new CompositeMeterRegistry();

  @Override
  public void bindTo(MeterRegistry registry) {
    registries.add(registry);
  }

  @Override
  public void customize(String service, LockService.Builder builder) {
    builder.listener(new Meters(registries, Tags.of("service", service)));
  }

  private static final class Meters implements LockListener {
    private final Map<Ending, Timer> waits = new EnumMap<>(Ending.class);
    private final Timer holds;
    private final Counter timeouts;
    private final Counter losses;

    Meters(MeterRegistry registry, Tags tags) {
      for (Ending ending : Ending.values()) {
        waits.put(
            ending,
            Timer.builder("locktrial.wait")
                .description("Time spent waiting for a lock")
                .tags(tags)
                .tag("outcome", ending.name().toLowerCase(Locale.ROOT))
                .register(registry));
      }
      holds =
          Timer.builder("locktrial.hold")
              .description("Time for which a lock was held")
              .tags(tags)
              .register(registry);
      timeouts =
          Counter.builder("locktrial.timeouts")
              .description("Waits that ended with the lock still busy")
              .tags(tags)
              .register(registry);
      losses =
          Counter.builder("locktrial.losses")
              .description("Leases that were lost while held")
              .tags(tags)
              .register(registry);
    }

    @Override
    public void waited(String name, Duration time, Ending ending) {
      if (!name.startsWith(LocktrialAutoConfiguration.PROBE)) {
        Objects.requireNonNull(waits.get(ending)).record(time);
        if (ending == Ending.TIMEOUT) {
          timeouts.increment();
        }
      }
    }

    @Override
    public void held(String name, Duration time) {
      if (!name.startsWith(LocktrialAutoConfiguration.PROBE)) {
        holds.record(time);
      }
    }

    @Override
    public void lost(String name) {
      losses.increment();
    }
  }
}
