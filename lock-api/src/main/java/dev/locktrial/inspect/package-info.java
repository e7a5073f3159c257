/** Reads a deployment without changing it: who holds its locks, and what could break them. */
@NullMarked
package dev.locktrial.inspect;

import org.jspecify.annotations.NullMarked;
