/** For backends whose store can forget grants: waiting until every such grant has run out. */
@NullMarked
package dev.locktrial.sitout;

import org.jspecify.annotations.NullMarked;
