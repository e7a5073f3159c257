/** Runs ZooKeeper, alone or as an ensemble. */
@NullMarked
package dev.locktrial.testkit.zookeeper;

import org.jspecify.annotations.NullMarked;
