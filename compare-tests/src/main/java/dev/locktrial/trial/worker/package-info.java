/** The process that sells stock under a lock. */
@NullMarked
package dev.locktrial.trial.worker;

import org.jspecify.annotations.NullMarked;
