/** The scripts that break a running. */
@NullMarked
package dev.locktrial.trial.fault;

import org.jspecify.annotations.NullMarked;
