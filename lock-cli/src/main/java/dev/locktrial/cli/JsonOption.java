package dev.locktrial.cli;

import java.io.PrintWriter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.json.JsonMapper;

/** The option that chooses between output for people and output for programs. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class JsonOption {
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  /** Prints the document as JSON if that was asked for, and otherwise the text. */
  void print(Record document, String text) {
    PrintWriter out = spec.commandLine().getOut();
    out.print(
        json
            ? new JsonMapper().writerWithDefaultPrettyPrinter().writeValueAsString(document) + "\n"
            : text);
    out.flush();
  }
}
