package dev.locktrial.inspect;

import dev.locktrial.Hazard;
import java.util.List;

/**
 * What one check found on one server.
 *
 * @param check a fixed word, such as {@code eviction}
 * @param remedy the setting that mends it, or makes it readable; empty if all is well
 * @param hazards those that the check is about
 */
public record Finding(
    Level level, String check, String server, String detail, String remedy, List<Hazard> hazards) {

  /** From worst to best. */
  public enum Level {
    /**
     * A fault can give two valid holders, or {@code connect} refuses the server for that reason.
     */
    UNSAFE,
    /** The server would not say. */
    UNKNOWN,
    /** It costs availability or speed, or is a limit of the chosen mechanism. */
    WARNING,
    OK
  }
}
