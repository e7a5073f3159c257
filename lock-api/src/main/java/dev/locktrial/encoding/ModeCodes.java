package dev.locktrial.encoding;

import dev.locktrial.spi.Mode;

/** The code that stores keep with each claim: {@code x}, {@code r}, {@code p3} or {@code l3}. */
public final class ModeCodes {
  private ModeCodes() {}

  public static String of(Mode mode) {
    return switch (mode.rule()) {
      case EXCLUSIVE, FAIR, WRITE -> "x";
      case READ -> "r";
      case PERMIT -> "p" + mode.count();
      case LATCH -> "l" + mode.count();
    };
  }

  /** The three modes that admit one holder share a code, which reads as {@link Mode#EXCLUSIVE}. */
  public static Mode parse(String code) {
    return switch (code.charAt(0)) {
      case 'r' -> Mode.READ;
      case 'p' -> new Mode(Mode.Rule.PERMIT, Integer.parseInt(code.substring(1)));
      case 'l' -> new Mode(Mode.Rule.LATCH, Integer.parseInt(code.substring(1)));
      default -> Mode.EXCLUSIVE;
    };
  }
}
