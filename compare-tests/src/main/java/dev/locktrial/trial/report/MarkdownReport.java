package dev.locktrial.trial.report;

import com.samskivert.mustache.Template;

/** The results for a design document. */
final class MarkdownReport {
  private static final Template SUMMARY = Templates.markdown("summary");

  private MarkdownReport() {}

  static String of(Page page) {
    return SUMMARY.execute(page).stripTrailing() + "\n";
  }
}
