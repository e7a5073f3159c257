/** Runs PostgreSQL, alone or with a standby. */
@NullMarked
package dev.locktrial.testkit.postgres;

import org.jspecify.annotations.NullMarked;
