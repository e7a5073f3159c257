/** Starts, watches and cleans up child processes and their files. */
@NullMarked
package dev.locktrial.testkit.process;

import org.jspecify.annotations.NullMarked;
