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
import java.util.function.BiFunction;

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
        Tags outcome = tags.and("outcome", ending.name().toLowerCase(Locale.ROOT));
        Timer.Builder wait = Timer.builder("locktrial.wait").tags(outcome);
        waits.put(ending, wait.description("Time spent waiting for a lock").register(registry));
      }
      Timer.Builder hold = Timer.builder("locktrial.hold").tags(tags);
      holds = hold.description("Time for which a lock was held").register(registry);
      BiFunction<String, String, Counter> counter =
          (name, meaning) ->
              Counter.builder(name).description(meaning).tags(tags).register(registry);
      timeouts = counter.apply("locktrial.timeouts", "Waits that ended with the lock still busy");
      losses = counter.apply("locktrial.losses", "Leases that were lost while held");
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
