/** The trial's worker process, which sells stock under a lock and reports each step. */
@NullMarked
package dev.locktrial.trial.worker;

import org.jspecify.annotations.NullMarked;
