/**
 * The {@code redis} backend: a Lua script keeps each lock's queue. RedLock and Redisson use it too.
 */
@NullMarked
package dev.locktrial.redis.script;

import org.jspecify.annotations.NullMarked;
