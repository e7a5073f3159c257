/** The engine that all backends share; not part of the API. */
@NullMarked
package dev.locktrial.engine;

import org.jspecify.annotations.NullMarked;
