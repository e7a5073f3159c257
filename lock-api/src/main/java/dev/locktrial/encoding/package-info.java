/** How claims and answers are written as text and numbers in a store. Stored data depends on it. */
@NullMarked
package dev.locktrial.encoding;

import org.jspecify.annotations.NullMarked;
