/** Reads a lock URL into addresses and options, and keeps its passwords out of every message. */
@NullMarked
package dev.locktrial.url;

import org.jspecify.annotations.NullMarked;
