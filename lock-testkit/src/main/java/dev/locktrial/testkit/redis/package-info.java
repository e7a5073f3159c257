/** Runs Redis alone, as RedLock nodes, under Sentinel or as a Cluster. */
@NullMarked
package dev.locktrial.testkit.redis;

import org.jspecify.annotations.NullMarked;
