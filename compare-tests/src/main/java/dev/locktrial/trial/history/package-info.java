/** What happened in one cell, as events, and the file that keeps them. */
@NullMarked
package dev.locktrial.trial.history;

import org.jspecify.annotations.NullMarked;
