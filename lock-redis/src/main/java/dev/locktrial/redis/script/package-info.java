/** The {@code redis} backend and its Lua script, which RedLock and Redisson use too. */
@NullMarked
package dev.locktrial.redis.script;

import org.jspecify.annotations.NullMarked;
