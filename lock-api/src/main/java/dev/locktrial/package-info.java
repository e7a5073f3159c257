/** The lock API: start at {@link dev.locktrial.LockService}. */
@NullMarked
package dev.locktrial;

import org.jspecify.annotations.NullMarked;
