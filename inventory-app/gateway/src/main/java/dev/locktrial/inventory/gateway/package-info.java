/** The Spring Cloud Gateway that spreads {@code /shop-api/**} over the registered shops. */
@NullMarked
package dev.locktrial.inventory.gateway;

import org.jspecify.annotations.NullMarked;
