package dev.locktrial.cli;

import dev.locktrial.cli.text.TextLayout;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Inspector;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "holders",
    sortOptions = false,
    description = "Show who holds and who waits for locks on your servers. It changes nothing.",
    footer = "  locktrial holders --url redis://cache:6379 backup",
    exitCodeList = {"0:The servers were read.", "2:Bad usage.", "69:They could not be read."})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Holders implements Callable<Integer> {
  @Mixin UrlOption url;
  @Mixin JsonOption output;

  @Parameters(arity = "0..1", paramLabel = "NAME", description = "One lock. Default: all.")
  @Nullable String name;

  private record Row(
      String lock,
      String kind,
      String state,
      String owner,
      @Nullable String since,
      @Nullable String token) {
    static Row of(Claimant claim) {
      return new Row(
          claim.lock(),
          claim.kind(),
          claim.holds() ? "holds" : "waits",
          claim.owner(),
          claim.since().map(Instant::toString).orElse(null),
          claim.token().isPresent() ? Long.toString(claim.token().getAsLong()) : null);
    }

    List<String> cells() {
      return List.of(
          lock,
          kind,
          state,
          owner,
          Objects.requireNonNullElse(since, "-"),
          Objects.requireNonNullElse(token, "-"));
    }
  }

  private record Document(int format, List<Row> claims) {}

  @Override
  public Integer call() throws IOException {
    List<Claimant> claims =
        url.use(
            text -> name == null ? Inspector.of(text).holders() : Inspector.of(text).holders(name));
    List<Row> rows = claims.stream().map(Row::of).toList();
    output.print(new Document(1, rows), table(rows));
    return ExitCode.OK;
  }

  private static String table(List<Row> rows) {
    List<String> heading = List.of("LOCK", "KIND", "STATE", "WHO", "SINCE", "TOKEN");
    return rows.isEmpty()
        ? "Nobody holds or waits.\n"
        : TextLayout.align(
            Stream.concat(Stream.of(heading), rows.stream().map(Row::cells)).toList(), 2);
  }
}
