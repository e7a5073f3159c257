/** The plug-in for ZooKeeper, with Curator's locks. */
@NullMarked
package dev.locktrial.trial.store.zookeeper;

import org.jspecify.annotations.NullMarked;
