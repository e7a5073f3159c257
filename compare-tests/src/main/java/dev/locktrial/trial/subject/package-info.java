/** The interface of a lock on trial, the locks that have names, and the loading of a user's own. */
@NullMarked
package dev.locktrial.trial.subject;

import org.jspecify.annotations.NullMarked;
