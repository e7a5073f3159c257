/** The {@code postgres} and {@code postgres-advisory} backends. */
@NullMarked
package dev.locktrial.jdbc;

import org.jspecify.annotations.NullMarked;
