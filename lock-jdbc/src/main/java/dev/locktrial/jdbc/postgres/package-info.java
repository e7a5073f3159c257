/** What both PostgreSQL backends share: connecting to the primary, and judging its settings. */
@NullMarked
package dev.locktrial.jdbc.postgres;

import org.jspecify.annotations.NullMarked;
