package dev.locktrial.trial.sale;

import java.util.Locale;

/** The fault to inject while a shop has read the stock under the lock, and has yet to write. */
public enum SaleFault {
  NONE,
  HOLDER_CRASH,
  HOLDER_PAUSE,
  FAILOVER;

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
