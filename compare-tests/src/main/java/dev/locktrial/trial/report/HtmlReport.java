package dev.locktrial.trial.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import dev.locktrial.trial.bench.BenchResults;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The results as one page that needs nothing else. The templates escape every value. */
final class HtmlReport {
  private static final Template PAGE = compile();

  private HtmlReport() {}

  static String of(@Nullable Results results, @Nullable BenchResults bench) {
    return PAGE.execute(
        Map.of(
            "report", results == null ? false : ReportView.of(results),
            "seed", results == null ? "" : Objects.toString(results.seed(), ""),
            "bench", bench == null ? false : BenchView.of(bench)));
  }

  private static Template compile() {
    try (Reader page = open("report")) {
      return Mustache.compiler()
          .emptyStringIsFalse(true)
          .withLoader(HtmlReport::open)
          .compile(page);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Reader open(String template) {
    InputStream in = HtmlReport.class.getResourceAsStream(template + ".mustache");
    return new InputStreamReader(Objects.requireNonNull(in, template), UTF_8);
  }
}
