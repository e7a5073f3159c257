package dev.locktrial.trial.bench;

import dev.locktrial.trial.contender.Role;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * How one contender did on one workload.
 *
 * @param figures null if it could not be timed; the problem then says why
 */
public record Score(
    String workload,
    String store,
    String contender,
    Role role,
    @Nullable Figures figures,
    @Nullable String problem) {
  /**
   * The measurements.
   *
   * @param fairness Jain's index of the clients' shares
   * @param roundTripsPerCycle separate sends to the lock's servers; null where no proxy can count
   */
  public record Figures(
      Spread cyclesPerSecond,
      Spread p50WaitMillis,
      Spread p99WaitMillis,
      Spread maxWaitMillis,
      Spread fairness,
      @Nullable Double roundTripsPerCycle,
      long lostUpdates) {
    static Figures of(List<TimedRun.Sample> timed, @Nullable Double roundTrips, long lostUpdates) {
      return new Figures(
          spread(timed, TimedRun.Sample::cyclesPerSecond),
          spread(timed, sample -> sample.waits().getValueAtPercentile(50) / 1000.0),
          spread(timed, sample -> sample.waits().getValueAtPercentile(99) / 1000.0),
          spread(timed, sample -> sample.waits().getMaxValue() / 1000.0),
          spread(timed, TimedRun.Sample::fairness),
          roundTrips,
          lostUpdates);
    }

    private static Spread spread(
        List<TimedRun.Sample> samples, ToDoubleFunction<TimedRun.Sample> figure) {
      return Spread.of(samples.stream().mapToDouble(figure));
    }
  }

  /** The median throughput. A lock that lost an update has none, however fast it was. */
  public double validThroughput() {
    return figures == null || figures.lostUpdates > 0 ? 0 : figures.cyclesPerSecond.median();
  }
}
