package dev.locktrial.engine;

import dev.locktrial.LockService;
import java.util.Map;

public final class Engine {
  private Engine() {}

  @SuppressWarnings("DoNotCallSuggester")
  public static LockService connect(String url, Map<String, String> options) {
    throw new UnsupportedOperationException();
  }
}
