/** Runs a command for as long as a lease lasts. */
@NullMarked
package dev.locktrial.cli.exec;

import org.jspecify.annotations.NullMarked;
