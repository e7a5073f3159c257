/** The {@code postgres-advisory} backend, on PostgreSQL's session-level advisory locks. */
@NullMarked
package dev.locktrial.jdbc.postgres.advisory;

import org.jspecify.annotations.NullMarked;
