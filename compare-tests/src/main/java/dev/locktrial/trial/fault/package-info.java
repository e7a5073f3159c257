/** The scripts that break a stage. */
@NullMarked
package dev.locktrial.trial.fault;

import org.jspecify.annotations.NullMarked;
