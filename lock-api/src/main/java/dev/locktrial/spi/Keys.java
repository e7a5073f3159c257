package dev.locktrial.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Turns a lock name into a key that every store takes as it is. Stores hold these keys, so the
 * mapping must never change.
 */
public final class Keys {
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
