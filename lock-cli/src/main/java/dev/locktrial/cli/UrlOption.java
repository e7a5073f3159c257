package dev.locktrial.cli;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The option of the commands that work on a user's own servers. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class UrlOption {
  public static final String VARIABLE = "LOCKTRIAL_URL";

  interface Use<T> {
    T of(String url) throws IOException;
  }

  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "The lock URL, as the application has it. Default: LOCKTRIAL_URL, which keeps a password off the command line.")
  @Nullable String url;

  /** Applies a function to the URL. If the library refuses the URL or a name, that is bad usage. */
  <T> T use(Use<T> use) throws IOException {
    try {
      return use.of(url == null ? fromEnvironment(spec) : url);
    } catch (IllegalArgumentException | UnsupportedOperationException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }

  public static String fromEnvironment(CommandSpec spec) {
    String url = System.getenv().getOrDefault(VARIABLE, "");
    if (url.isBlank()) {
      throw new ParameterException(spec.commandLine(), "Give --url URL, or set " + VARIABLE);
    }
    return url;
  }
}
