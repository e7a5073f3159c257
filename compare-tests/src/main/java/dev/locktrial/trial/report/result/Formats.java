package dev.locktrial.trial.report.result;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers and times as the reports write them, in any locale. */
public final class Formats {
  public static final String NOTHING = "-";

  private Formats() {}

  public static String number(@Nullable Long number) {
    return number == null ? NOTHING : String.format(Locale.ROOT, "%,d", number);
  }

  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String millis(long millis) {
    if (millis < 1000) {
      return (millis == 0 ? "<1" : Long.toString(millis)) + " ms";
    }
    return nanos(MILLISECONDS.toNanos(millis));
  }

  public static String nanos(long nanos) {
    double millis = nanos / 1e6;
    if (millis < 0.1) {
      return "<0.1 ms";
    }
    if (millis >= 999.5) {
      return String.format(Locale.ROOT, "%.1f s", millis / 1000);
    }
    return String.format(Locale.ROOT, millis < 9.95 ? "%.1f ms" : "%.0f ms", millis);
  }
}
