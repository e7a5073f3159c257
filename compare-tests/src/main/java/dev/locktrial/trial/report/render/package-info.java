/** Writes a report as HTML, as Markdown or as text for a terminal. */
@NullMarked
package dev.locktrial.trial.report.render;

import org.jspecify.annotations.NullMarked;
