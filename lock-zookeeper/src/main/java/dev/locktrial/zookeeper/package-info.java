/** The {@code zookeeper} backend: each lock is a queue of ephemeral nodes, as in Curator. */
@NullMarked
package dev.locktrial.zookeeper;

import org.jspecify.annotations.NullMarked;
