/** A shop's stock and the purchase that locks protect, in plain Java. */
@NullMarked
package dev.locktrial.inventory;

import org.jspecify.annotations.NullMarked;
