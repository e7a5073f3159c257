/** The {@code redis}, {@code redlock} and {@code redisson} backends. */
@NullMarked
package dev.locktrial.redis;

import org.jspecify.annotations.NullMarked;
