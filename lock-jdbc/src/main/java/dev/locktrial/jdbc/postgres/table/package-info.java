/** The {@code postgres} backend: claims are rows of a table, which a stored procedure changes. */
@NullMarked
package dev.locktrial.jdbc.postgres.table;

import org.jspecify.annotations.NullMarked;
