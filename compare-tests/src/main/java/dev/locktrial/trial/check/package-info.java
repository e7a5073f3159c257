/** Pure functions from a history to a verdict. They never know which subject ran. */
@NullMarked
package dev.locktrial.trial.check;

import org.jspecify.annotations.NullMarked;
