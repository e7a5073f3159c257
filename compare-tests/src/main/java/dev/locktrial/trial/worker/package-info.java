/** The process that sells stock under a lock, and the interface by which it reaches any lock. */
@NullMarked
package dev.locktrial.trial.worker;

import org.jspecify.annotations.NullMarked;
