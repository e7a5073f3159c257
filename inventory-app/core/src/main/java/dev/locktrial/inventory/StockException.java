package dev.locktrial.inventory;

/** The server that keeps the stock failed, so a write may or may not have happened. */
public final class StockException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  StockException(Exception cause) {
    super("The stock's server failed: " + cause.getMessage(), cause);
  }
}
