/** The results folder, and the results as JSON, text, Markdown and HTML. */
@NullMarked
package dev.locktrial.trial.report;

import org.jspecify.annotations.NullMarked;
