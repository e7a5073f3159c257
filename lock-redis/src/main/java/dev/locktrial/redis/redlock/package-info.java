/** The {@code redlock} backend: the lock script on a majority of independent servers. */
@NullMarked
package dev.locktrial.redis.redlock;

import org.jspecify.annotations.NullMarked;
