/** What a store implements to be timed by the benchmark. */
@NullMarked
package dev.locktrial.trial.contender;

import org.jspecify.annotations.NullMarked;
