package dev.locktrial.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a lock name into a key that every store takes as it is. Stores hold these keys, so the
 * mapping must never change.
 */
public final class Keys {
  /** What follows the key of a read-write lock. No key of a mutex ends in {@code #} and a word. */
  public static final String READ_WRITE = "#rw";

  /** What follows the key of a semaphore. */
  public static final String PERMITS = "#permits";

  /** What follows the key of a latch. */
  public static final String LATCH = "#latch";

  private static final Pattern KIND =
      Pattern.compile("(" + String.join("|", READ_WRITE, PERMITS, LATCH) + ")$");
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{4})");
  private static final int MAX_LENGTH = 200;
  private static final int KEPT_PREFIX = 100;

  private Keys() {}

  /**
   * Keeps ASCII letters, digits and {@code _-:.}, and writes any other char, or a leading dot, as
   * {@code %} and four hex digits. Working on chars and not on UTF-8 keeps names with unpaired
   * surrogates apart. A result past 200 characters becomes its start, {@code #} and its SHA-256.
   */
  public static String of(String name) {
    StringBuilder key = new StringBuilder(name.length());
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (isPlain(c) || (c == '.' && i > 0)) {
        key.append(c);
      } else {
        key.append('%').append(HexFormat.of().toHexDigits(c));
      }
    }
    return key.length() <= MAX_LENGTH
        ? key.toString()
        : key.substring(0, KEPT_PREFIX) + "#" + HexFormat.of().formatHex(sha256(key.toString()));
  }

  /** The keys of the mutex and of every other kind of lock with that name. */
  public static List<String> ofEveryKind(String name) {
    String key = of(name);
    return List.of(key, key + READ_WRITE, key + PERMITS, key + LATCH);
  }

  /** The name behind a key, as far as the key has it. */
  public static String nameOf(String key) {
    return ESCAPE
        .matcher(KIND.matcher(key).replaceFirst(""))
        .replaceAll(escape ->
            Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
  }

  /** The SHA-256 of the text's UTF-8 form. */
  public static byte[] sha256(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has SHA-256", e);
    }
  }

  private static boolean isPlain(char c) {
    return c < 128 && (Character.isLetterOrDigit(c) || c == '_' || c == '-' || c == ':');
  }
}
