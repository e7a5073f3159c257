/** The commands that work on a user's own servers, and what all commands share. */
@NullMarked
package dev.locktrial.cli;

import org.jspecify.annotations.NullMarked;
