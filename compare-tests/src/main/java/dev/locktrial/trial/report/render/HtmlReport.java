package dev.locktrial.trial.report.render;

import com.samskivert.mustache.Template;
import dev.locktrial.spi.Keys;
import dev.locktrial.trial.report.view.CellView;
import dev.locktrial.trial.report.view.ReportPage;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The results as one page that needs nothing else. Thread-safe. */
public final class HtmlReport {
  private static final Template PAGE = Templates.html("report");
  private static final Template CELL = Templates.html("cell");
  private static final String STYLE = Templates.resource("report.css");
  private static final String SCRIPT = Templates.resource("report.js");

  /** For the page's Content-Security-Policy, which allows no other script and no fetch. */
  private static final String SCRIPT_HASH = Base64.getEncoder().encodeToString(Keys.sha256(SCRIPT));

  /**
   * A run saves its report after every cell. Timelines are most of that work, so they are cached.
   */
  private final Map<CellView, String> drawn = new ConcurrentHashMap<>();

  public String of(ReportPage page) {
    List<String> dialogs =
        page.cells().stream().map(cell -> drawn.computeIfAbsent(cell, CELL::execute)).toList();
    return PAGE.execute(
        Map.of(
            "page", page,
            "dialogs", dialogs,
            "style", STYLE,
            "script", SCRIPT,
            "scriptHash", SCRIPT_HASH));
  }
}
