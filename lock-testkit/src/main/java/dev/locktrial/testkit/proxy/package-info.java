/** Forwards connections, with or without TLS, and applies faults to them. */
@NullMarked
package dev.locktrial.testkit.proxy;

import org.jspecify.annotations.NullMarked;
