/** Runs cells, several at once, and saves each as it ends. */
@NullMarked
package dev.locktrial.trial.run;

import org.jspecify.annotations.NullMarked;
