package dev.locktrial.spi;

/**
 * What is asked of a store.
 *
 * @param name the lock's name as the user gave it
 * @param key the name as at most 200 ASCII letters, digits and {@code _-:.%#}, for stores to use
 * @param id unique to this claim: the {@link StoreContext#serviceId}, a dash and a number
 */
public record Claim(String name, String key, String id, Mode mode) {
  /** How a claim shares its lock. Stores keep the code with each claim. */
  public enum Mode {
    /** Compatible with no other holder. */
    EXCLUSIVE("x");

    private final String code;

    Mode(String code) {
      this.code = code;
    }

    public String code() {
      return code;
    }
  }
}
