/** The folder in which a run is saved: who may write it, and how it is written and read back. */
@NullMarked
package dev.locktrial.trial.report;

import org.jspecify.annotations.NullMarked;
