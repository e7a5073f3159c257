/** The tests that every backend inherits. */
@NullMarked
package dev.locktrial.testkit.contract;

import org.jspecify.annotations.NullMarked;
