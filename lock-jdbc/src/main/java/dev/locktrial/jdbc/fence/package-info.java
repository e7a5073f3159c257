/** The fence guard for rows in PostgreSQL. */
@NullMarked
package dev.locktrial.jdbc.fence;

import org.jspecify.annotations.NullMarked;
