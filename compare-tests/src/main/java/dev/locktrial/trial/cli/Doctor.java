package dev.locktrial.trial.cli;

import dev.locktrial.inspect.Finding;
import dev.locktrial.inspect.Inspector;
import dev.locktrial.trial.fault.Fault;
import dev.locktrial.trial.fault.Faults;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.report.render.TextLayout;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "doctor",
    sortOptions = false,
    description =
        "Say which of the trial's findings apply to your servers, and what mends each. It changes nothing.",
    footer = "  locktrial doctor --url redis-sentinel://s1,s2,s3/mymaster",
    exitCodeList = {
      "0:Nothing unsafe was found.",
      "1:Something is unsafe.",
      "2:Bad usage.",
      "69:No server could be read."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Doctor implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Mixin UrlOption url;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  /** A finding, with the trial's faults that show it. */
  private record Row(
      String level,
      String check,
      String server,
      String detail,
      String remedy,
      List<String> faults) {
    static Row of(Finding finding) {
      List<String> faults =
          Faults.SCRIPTED.stream()
              .filter(fault -> !Collections.disjoint(fault.hazards(), finding.hazards()))
              .map(Fault::name)
              .toList();
      return new Row(
          finding.level().name().toLowerCase(Locale.ROOT),
          finding.check(),
          finding.server(),
          finding.detail(),
          finding.remedy(),
          faults);
    }

    String text() {
      String head = TextLayout.wrap(level + ": " + check + " on " + server + ". " + detail + ".");
      if (remedy.isEmpty()) {
        return head;
      }
      return head
          + TextLayout.wrap("    Mend: " + remedy)
          + (faults.isEmpty()
              ? ""
              : TextLayout.line("    See: locktrial compare --faults " + String.join(",", faults)));
    }
  }

  private record Document(int format, boolean unsafe, List<Row> findings) {}

  @Override
  public Integer call() throws IOException {
    List<Finding> findings = url.use(text -> Inspector.of(text).diagnose());
    List<Row> rows = findings.stream().map(Row::of).toList();
    long unsafe = count(findings, Finding.Level.UNSAFE);
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      out.print(ResultsFolder.json(new Document(1, unsafe > 0, rows)));
    } else {
      rows.forEach(row -> out.print(row.text()));
      out.printf(
          "%n%d unsafe, %d unknown. No setting stops a paused holder from writing: guard your data with its token.%n",
          unsafe, count(findings, Finding.Level.UNKNOWN));
    }
    out.flush();
    return unsafe > 0 ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private static long count(List<Finding> findings, Finding.Level level) {
    return findings.stream().filter(finding -> finding.level() == level).count();
  }
}
