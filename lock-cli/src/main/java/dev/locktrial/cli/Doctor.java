package dev.locktrial.cli;

import static java.util.stream.Collectors.joining;

import dev.locktrial.Hazard;
import dev.locktrial.cli.text.TextLayout;
import dev.locktrial.inspect.Finding;
import dev.locktrial.inspect.Inspector;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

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
public final class Doctor implements Callable<Integer> {
  /** A copy of the trial's list, which the small distribution lacks. A test compares the two. */
  private static final List<Map.Entry<String, Hazard>> FAULTS =
      List.of(
          Map.entry("holder-crash", Hazard.HOLDER_CRASH),
          Map.entry("holder-pause", Hazard.HOLDER_PAUSE),
          Map.entry("holder-partition", Hazard.PARTITION),
          Map.entry("failover", Hazard.FAILOVER),
          Map.entry("lagging-failover", Hazard.FAILOVER),
          Map.entry("reply-lost", Hazard.LOST_REPLY),
          Map.entry("server-restart", Hazard.RESTART),
          Map.entry("split-brain", Hazard.FAILOVER),
          Map.entry("split-brain", Hazard.SPLIT_BRAIN),
          Map.entry("clock-jump", Hazard.CLOCK_JUMP),
          Map.entry("server-replaced", Hazard.REPLACEMENT),
          Map.entry("restore", Hazard.RESTORE));

  @Mixin UrlOption url;
  @Mixin JsonOption output;

  /** A finding, with the trial's faults that show it. */
  private record Row(
      String level,
      String check,
      String server,
      String detail,
      String remedy,
      List<String> faults) {
    static Row of(Finding finding) {
      return new Row(
          finding.level().name().toLowerCase(Locale.ROOT),
          finding.check(),
          finding.server(),
          finding.detail(),
          finding.remedy(),
          faultsShowing(finding.hazards()));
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
    String summary =
        "%n%d unsafe, %d unknown. No setting stops a paused holder from writing: guard your data with its token.%n"
            .formatted(unsafe, count(findings, Finding.Level.UNKNOWN));
    output.print(
        new Document(1, unsafe > 0, rows),
        rows.stream().map(Row::text).collect(joining("", "", summary)));
    return unsafe > 0 ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  /** The names of the trial's faults that bring about any of these hazards. */
  public static List<String> faultsShowing(List<Hazard> hazards) {
    return FAULTS.stream()
        .filter(fault -> hazards.contains(fault.getValue()))
        .map(Map.Entry::getKey)
        .distinct()
        .toList();
  }

  private static long count(List<Finding> findings, Finding.Level level) {
    return findings.stream().filter(finding -> finding.level() == level).count();
  }
}
