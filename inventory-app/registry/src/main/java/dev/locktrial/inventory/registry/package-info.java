/** The Eureka server, with which shops register and from which the gateway learns of them. */
@NullMarked
package dev.locktrial.inventory.registry;

import org.jspecify.annotations.NullMarked;
