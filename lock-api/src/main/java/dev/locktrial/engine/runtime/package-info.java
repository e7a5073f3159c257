/**
 * What the engine needs from the JVM: a clock, a timer, threads for callbacks, and stack. Not API.
 */
@NullMarked
package dev.locktrial.engine.runtime;

import org.jspecify.annotations.NullMarked;
