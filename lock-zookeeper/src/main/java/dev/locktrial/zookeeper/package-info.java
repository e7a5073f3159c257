/**
 * The {@code zookeeper} backend: a queue of ephemeral nodes for each lock, laid out as Curator's.
 */
@NullMarked
package dev.locktrial.zookeeper;

import org.jspecify.annotations.NullMarked;
