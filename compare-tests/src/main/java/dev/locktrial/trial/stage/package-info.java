/** The running workers of one cell, and the steps that scripts direct them with. */
@NullMarked
package dev.locktrial.trial.stage;

import org.jspecify.annotations.NullMarked;
