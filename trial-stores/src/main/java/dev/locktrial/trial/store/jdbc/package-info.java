/** The plug-ins for SQL databases, with Spring Integration's lock. */
@NullMarked
package dev.locktrial.trial.store.jdbc;

import org.jspecify.annotations.NullMarked;
