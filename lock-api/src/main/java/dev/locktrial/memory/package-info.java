/** The {@code memory:} backend: for unit tests, and the reference for the admission rule. */
@NullMarked
package dev.locktrial.memory;

import org.jspecify.annotations.NullMarked;
