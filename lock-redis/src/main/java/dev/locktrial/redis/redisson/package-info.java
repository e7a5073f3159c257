/** The {@code redisson} backend, whose mutex is Redisson's {@code RLock}. */
@NullMarked
package dev.locktrial.redis.redisson;

import org.jspecify.annotations.NullMarked;
