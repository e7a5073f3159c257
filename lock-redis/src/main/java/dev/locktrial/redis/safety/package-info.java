/** Judges what a deployment can guarantee, for {@code guarantees()} and for {@code doctor}. */
@NullMarked
package dev.locktrial.redis.safety;

import org.jspecify.annotations.NullMarked;
