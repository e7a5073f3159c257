package dev.locktrial.trial.cli;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a positive duration such as {@code 90s} or {@code 10m}. */
class DurationText implements ITypeConverter<Duration> {
  private static final Pattern FORM = Pattern.compile("([1-9][0-9]{0,5})([a-z]+)");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms",
          ChronoUnit.MILLIS,
          "s",
          ChronoUnit.SECONDS,
          "m",
          ChronoUnit.MINUTES,
          "h",
          ChronoUnit.HOURS);

  @Override
  public Duration convert(String text) {
    Matcher form = FORM.matcher(text);
    ChronoUnit unit = form.matches() ? UNITS.get(form.group(2)) : null;
    if (unit == null) {
      throw new TypeConversionException("'" + text + "' is not a duration such as 5ms, 90s or 10m");
    }
    return Duration.of(Long.parseLong(form.group(1)), unit);
  }

  /** The same, or zero. */
  static final class OrZero extends DurationText {
    @Override
    public Duration convert(String text) {
      return text.matches("0(ms|s|m|h)?") ? Duration.ZERO : super.convert(text);
    }
  }
}
