/** Runs the worker processes of one cell, and gives fault scripts the steps to direct them with. */
@NullMarked
package dev.locktrial.trial.driver;

import org.jspecify.annotations.NullMarked;
