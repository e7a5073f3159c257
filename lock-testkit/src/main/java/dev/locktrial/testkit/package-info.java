/** What a test uses to start real clusters on loopback, and to break them. */
@NullMarked
package dev.locktrial.testkit;

import org.jspecify.annotations.NullMarked;
