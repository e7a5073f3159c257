package dev.locktrial.trial.sale;

/** The sale could not be run as planned. */
public final class SaleException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  SaleException(String message) {
    super(message);
  }
}
