/** Finds the masters of a single server, a Sentinel group or a Cluster, and connects to them. */
@NullMarked
package dev.locktrial.redis.topology;

import org.jspecify.annotations.NullMarked;
