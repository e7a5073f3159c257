/** What a backend needs of JDBC, whichever database it uses. */
@NullMarked
package dev.locktrial.jdbc;

import org.jspecify.annotations.NullMarked;
