package dev.locktrial.cli;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a positive duration such as {@code 90s} or {@code 10m}. */
public class DurationText implements ITypeConverter<Duration> {
  private static final Pattern FORM = Pattern.compile("([1-9][0-9]{0,5})(ms|s|m|h)");

  @Override
  public Duration convert(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      throw new TypeConversionException("'" + text + "' is not a duration such as 5ms, 90s or 10m");
    }
    ChronoUnit unit =
        switch (form.group(2)) {
          case "ms" -> ChronoUnit.MILLIS;
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          default -> ChronoUnit.HOURS;
        };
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
