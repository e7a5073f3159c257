/** Real clusters on loopback, and the ways to break them. */
@NullMarked
package dev.locktrial.testkit;

import org.jspecify.annotations.NullMarked;
