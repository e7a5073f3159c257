package dev.locktrial.trial.bench;

import java.util.stream.DoubleStream;

/** The median and the range of a figure over the repeats. */
public record Spread(double median, double min, double max) {
  static Spread of(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    int n = sorted.length;
    return new Spread((sorted[(n - 1) / 2] + sorted[n / 2]) / 2, sorted[0], sorted[n - 1]);
  }
}
