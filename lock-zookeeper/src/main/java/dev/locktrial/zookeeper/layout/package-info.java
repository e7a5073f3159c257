/** What the names and data of stored nodes mean. Stored data depends on it, and it does no I/O. */
@NullMarked
package dev.locktrial.zookeeper.layout;

import org.jspecify.annotations.NullMarked;
