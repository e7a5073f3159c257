/** The subjects, and the running workers and servers of one cell. */
@NullMarked
package dev.locktrial.trial.stage;

import org.jspecify.annotations.NullMarked;
