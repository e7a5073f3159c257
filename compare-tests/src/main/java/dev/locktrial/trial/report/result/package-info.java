/** The judged cells of a run, as {@code results.json} has them. */
@NullMarked
package dev.locktrial.trial.report.result;

import org.jspecify.annotations.NullMarked;
