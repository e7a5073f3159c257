package dev.locktrial.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed {@code scheme://user:password@host:port,host:port/path?option=value}. Immutable.
 *
 * <p>{@link java.net.URI} cannot do this job: it takes one host and one scheme, and its errors
 * quote the whole URL. No message here quotes text that could be part of a password.
 */
public final class LockUrl {
  private static final Pattern SHAPE =
      Pattern.compile(
          "(?<scheme>[A-Za-z][A-Za-z0-9+.:-]*?):"
              + "(?://(?:(?<credentials>[^?]*)@)?(?<hosts>[^/?@]*)(?:/(?<path>[^?@]*))?)?"
              + "(?:\\?(?<query>.*))?");
  private static final Pattern HOST =
      Pattern.compile("(?:\\[(?<v6>[0-9A-Fa-f:.]+)]|(?<name>[\\w.-]+))(?::(?<port>\\d{1,5}))?");
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9})(ms|s|m|h)");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms", ChronoUnit.MILLIS,
          "s", ChronoUnit.SECONDS,
          "m", ChronoUnit.MINUTES,
          "h", ChronoUnit.HOURS);
  private static final int MAX_LENGTH = 16_384;

  private final String scheme;
  private final String hosts;
  private final String path;
  private final Map<String, String> options = new LinkedHashMap<>();

  /** Options that follow a password in the query, and so may be its unescaped tail. */
  private final Set<String> unquotable = new TreeSet<>();

  /**
   * Parses a URL. Credentials before the host become the options {@code user} and {@code password}.
   *
   * @param overrides options that replace those of the URL
   * @throws IllegalArgumentException if the URL is malformed
   */
  public LockUrl(String url, Map<String, String> overrides) {
    if (url.length() > MAX_LENGTH) {
      throw malformed("it is longer than " + MAX_LENGTH + " characters");
    }
    Matcher parts = SHAPE.matcher(url.strip());
    if (!parts.matches()) {
      throw malformed("it should look like redis://host:6379?lease=10s");
    }
    scheme = parts.group("scheme").toLowerCase(Locale.ROOT);
    hosts = group(parts, "hosts");
    path = decode(group(parts, "path"));
    requireNoStrayPassword(path);
    readCredentials(group(parts, "credentials"));
    readQuery(group(parts, "query"));
    options.putAll(overrides);
  }

  /** Appends {@code name=value} pairs, joined by {@code &}, to a URL that may already have some. */
  public static String withOptions(String url, String options) {
    return url + (url.contains("?") ? "&" : "?") + options;
  }

  /** The scheme in lower case, with any prefix: {@code redisson:redis-sentinel}. */
  public String scheme() {
    return scheme;
  }

  /** The path without its first slash; empty if there is none. */
  public String path() {
    return path;
  }

  /** One address or more. */
  public List<Address> addresses(int defaultPort) {
    List<Address> addresses = new ArrayList<>();
    for (String host : hosts.split(",", -1)) {
      Matcher parts = HOST.matcher(host.strip());
      if (!parts.matches()) {
        throw malformed("address " + (addresses.size() + 1) + " is not host or host:port");
      }
      int port = parts.group("port") == null ? defaultPort : Integer.parseInt(parts.group("port"));
      if (port < 1 || port > 65_535) {
        throw malformed("a port must be from 1 to 65535");
      }
      addresses.add(new Address(group(parts, "v6") + group(parts, "name"), port));
    }
    return List.copyOf(addresses);
  }

  /** Every option, passwords included. */
  public Map<String, String> options() {
    return Collections.unmodifiableMap(options);
  }

  public Optional<String> text(String option) {
    return Optional.ofNullable(options.get(option));
  }

  /** An option such as {@code 500ms}, {@code 10s}, {@code 2m} or {@code 1h}. */
  public Optional<Duration> duration(String option) {
    return matching(option, DURATION, "a whole number and a unit, such as 500ms, 10s, 2m or 1h")
        .map(value -> Duration.of(Long.parseLong(value.group(1)), UNITS.get(value.group(2))));
  }

  /** An option that is a whole number from zero up. */
  public Optional<Integer> count(String option) {
    return matching(option, Pattern.compile("\\d{1,9}"), "a whole number")
        .map(value -> Integer.parseInt(value.group()));
  }

  /** An option that is {@code true} or {@code false}, and false if absent. */
  public boolean flag(String option) {
    return matching(option, Pattern.compile("true|false"), "true or false")
        .map(value -> Boolean.parseBoolean(value.group()))
        .orElse(false);
  }

  /** Refuses any option outside the valid ones, and lists those. */
  public void requireOptionsAmong(Set<String> valid) {
    for (String option : options.keySet()) {
      if (!valid.contains(option)) {
        String which =
            unquotable.contains(option)
                ? "beside a password (percent-encode ? and & in it)"
                : "'" + option + "'";
        throw new IllegalArgumentException(
            "Unknown option %s for %s. Valid options: %s"
                .formatted(which, scheme, String.join(", ", new TreeSet<>(valid))));
      }
    }
  }

  /** The URL without credentials or options, which is safe to log. */
  @Override
  public String toString() {
    return scheme
        + ":"
        + (hosts.isEmpty() ? "" : "//" + hosts)
        + (path.isEmpty() ? "" : "/" + path);
  }

  private Optional<Matcher> matching(String option, Pattern pattern, String expected) {
    Optional<Matcher> value =
        text(option).map(text -> pattern.matcher(text.toLowerCase(Locale.ROOT)));
    if (value.isPresent() && !value.get().matches()) {
      throw new IllegalArgumentException("The option " + option + " must be " + expected);
    }
    return value;
  }

  private void readCredentials(String credentials) {
    if (credentials.isEmpty()) {
      return;
    }
    // As in redis-cli, a lone word before the @ is the password.
    int colon = credentials.indexOf(':');
    if (colon > 0) {
      options.put("user", decode(credentials.substring(0, colon)));
    }
    options.put("password", decode(credentials.substring(colon + 1)));
  }

  private void readQuery(String query) {
    // An @ in the query may end a password that began before an unescaped question mark.
    boolean afterPassword = query.contains("@");
    for (String parameter : query.split("&", -1)) {
      if (parameter.isEmpty()) {
        continue;
      }
      int equals = parameter.indexOf('=');
      String name = parameter.substring(0, Math.max(0, equals));
      if (!name.matches("[\\w.-]+")) {
        throw malformed("each option must be name=value (percent-encode ? and & in a password)");
      }
      if (afterPassword) {
        unquotable.add(name);
      }
      if (options.put(name, decode(parameter.substring(equals + 1))) != null) {
        throw malformed((unquotable.contains(name) ? "an option" : name) + " is given twice");
      }
      if (name.toLowerCase(Locale.ROOT).contains("password")) {
        afterPassword = true;
      } else {
        requireNoStrayPassword(parameter);
      }
    }
  }

  /** Paths, user names and the like are quoted in errors, by servers too. */
  private static void requireNoStrayPassword(String text) {
    if (text.toLowerCase(Locale.ROOT).contains("password=")) {
      throw malformed("options must start with ? and be joined by &");
    }
  }

  private static String group(Matcher parts, String name) {
    return Optional.ofNullable(parts.group(name)).orElse("");
  }

  @SuppressWarnings("UnusedException") // The cause quotes the text, which may be a password.
  private static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw malformed("a % must start an escape (write % itself as %25)");
    }
  }

  private static IllegalArgumentException malformed(String why) {
    return new IllegalArgumentException("Malformed lock URL: " + why);
  }
}
