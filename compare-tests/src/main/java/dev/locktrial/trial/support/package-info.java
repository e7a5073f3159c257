/** Small tools that the trial, the benchmark and the sale share. */
@NullMarked
package dev.locktrial.trial.support;

import org.jspecify.annotations.NullMarked;
