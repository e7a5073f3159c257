/**
 * Locks other than Locktrial's: those that tutorials teach, written faithfully with their flaws,
 * and the popular libraries as users run them.
 */
@NullMarked
package dev.locktrial.inventory.recipe;

import org.jspecify.annotations.NullMarked;
