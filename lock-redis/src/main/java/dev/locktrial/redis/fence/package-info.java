/** The fence guard for data in Redis. */
@NullMarked
package dev.locktrial.redis.fence;

import org.jspecify.annotations.NullMarked;
