/** The locks that tutorials teach, written faithfully with their flaws. Use none in production. */
@NullMarked
package dev.locktrial.inventory.recipe;

import org.jspecify.annotations.NullMarked;
