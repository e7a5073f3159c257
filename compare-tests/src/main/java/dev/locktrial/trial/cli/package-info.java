/** The {@code locktrial} command. */
@NullMarked
package dev.locktrial.trial.cli;

import org.jspecify.annotations.NullMarked;
