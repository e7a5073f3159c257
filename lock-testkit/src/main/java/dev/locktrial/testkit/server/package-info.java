/** What the servers and clusters of all stores share. */
@NullMarked
package dev.locktrial.testkit.server;

import org.jspecify.annotations.NullMarked;
