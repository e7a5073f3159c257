/** What a backend implements, and the parts that backends share. */
@NullMarked
package dev.locktrial.spi;

import org.jspecify.annotations.NullMarked;
