package dev.locktrial.support;

import dev.locktrial.LockUnavailableException;
import dev.locktrial.url.LockUrl;
import java.net.UnknownHostException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;

/** Puts a client library's failure into words that name its cause. */
public final class Failures {
  private static final int MAX_DEPTH = 8;

  private Failures() {}

  /** The error for a store that cannot be used at all. */
  public static LockUnavailableException cannotConnect(LockUrl url, Throwable failure) {
    return new LockUnavailableException("Cannot use " + url + ": " + describe(failure), failure);
  }

  /**
   * Logs what a thread has survived. Logging needs memory and stack too, so it may fail as well.
   */
  public static void log(Logger log, String message, Throwable failure) {
    try {
      log.error(message, failure);
    } catch (Throwable alsoFailed) {
      // The caller must go on all the same.
    }
  }

  /** The messages along the chain of causes, on one line, without repeats. */
  public static String describe(Throwable failure) {
    StringBuilder text = new StringBuilder();
    Throwable link = failure;
    for (int depth = 0; link != null && depth < MAX_DEPTH; depth++) {
      String message = message(link);
      if (text.indexOf(message) < 0) {
        text.append(text.isEmpty() ? "" : ": ").append(message);
      }
      // Clients that try several addresses put the real causes among the suppressed.
      Throwable[] suppressed = link.getSuppressed();
      link = link.getCause() == null && suppressed.length > 0 ? suppressed[0] : link.getCause();
    }
    return text.toString();
  }

  private static String message(Throwable failure) {
    if (failure instanceof CompletionException || failure instanceof ExecutionException) {
      return "";
    }
    String message = failure.getMessage();
    if (message == null) {
      return failure.getClass().getSimpleName();
    }
    String line = message.strip().replaceAll("\\s+", " ").replaceFirst("\\.$", "");
    return failure instanceof UnknownHostException ? "unknown host " + line : line;
  }
}
