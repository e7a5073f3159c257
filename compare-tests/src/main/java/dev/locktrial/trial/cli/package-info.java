/** The full {@code locktrial} command, which adds the trial, the benchmark and the sale. */
@NullMarked
package dev.locktrial.trial.cli;

import org.jspecify.annotations.NullMarked;
