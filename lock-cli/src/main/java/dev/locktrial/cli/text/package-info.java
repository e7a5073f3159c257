/** Lays out text for a terminal. */
@NullMarked
package dev.locktrial.cli.text;

import org.jspecify.annotations.NullMarked;
