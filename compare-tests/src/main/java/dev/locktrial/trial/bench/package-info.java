/** The benchmark: it times Locktrial's backends beside other libraries, on the same servers. */
@NullMarked
package dev.locktrial.trial.bench;

import org.jspecify.annotations.NullMarked;
