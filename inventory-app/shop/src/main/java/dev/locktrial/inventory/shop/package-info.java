/** The HTTP shop, which sells stock under whichever lock its settings name. */
@NullMarked
package dev.locktrial.inventory.shop;

import org.jspecify.annotations.NullMarked;
