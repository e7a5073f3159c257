package dev.locktrial.trial.report.render;

import com.samskivert.mustache.Template;
import dev.locktrial.trial.report.view.ReportPage;

/** The results as Markdown, to paste into a design document. */
public final class MarkdownReport {
  private static final Template SUMMARY = Templates.markdown("summary");

  private MarkdownReport() {}

  public static String of(ReportPage page) {
    return SUMMARY.execute(page).stripTrailing() + "\n";
  }
}
