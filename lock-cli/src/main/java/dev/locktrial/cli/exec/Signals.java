package dev.locktrial.cli.exec;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Catches the signals that a command is usually sent. */
final class Signals {
  static final String HARMLESS = "USR1";

  /** Each with its number, for the exit status of a process that it ends. */
  static final Map<String, Integer> ENDING = Map.of("HUP", 1, "INT", 2, "TERM", 15);

  private Signals() {}

  /**
   * By reflection, because the compiler warns of {@code sun.misc.Signal} and nothing replaces it.
   */
  static void catchAll(Consumer<String> handler) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Method name = signal.getMethod("getName");
      Object proxy =
          Proxy.newProxyInstance(
              Signals.class.getClassLoader(),
              new Class<?>[] {handlerType},
              (self, method, arguments) -> {
                handler.accept((String) name.invoke(arguments[0]));
                return true;
              });
      for (String each : Stream.concat(ENDING.keySet().stream(), Stream.of(HARMLESS)).toList()) {
        signal
            .getMethod("handle", signal, handlerType)
            .invoke(null, signal.getConstructor(String.class).newInstance(each), proxy);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JVM cannot catch signals", e);
    }
  }
}
