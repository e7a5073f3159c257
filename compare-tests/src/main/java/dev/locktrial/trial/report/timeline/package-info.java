/** Explains what happened in one cell, as a few sentences and as a drawing. */
@NullMarked
package dev.locktrial.trial.report.timeline;

import org.jspecify.annotations.NullMarked;
