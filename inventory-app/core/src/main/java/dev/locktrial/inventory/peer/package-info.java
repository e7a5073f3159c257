/** Clients of other lock libraries, made from a lock URL with the libraries' own defaults. */
@NullMarked
package dev.locktrial.inventory.peer;

import org.jspecify.annotations.NullMarked;
