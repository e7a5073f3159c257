/** Sets up ZooKeeper's client from a URL, and talks to its servers. It knows nothing of locks. */
@NullMarked
package dev.locktrial.zookeeper.client;

import org.jspecify.annotations.NullMarked;
