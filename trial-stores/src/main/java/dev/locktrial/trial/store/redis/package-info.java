/**
 * The plug-ins for Redis and RedLock, with other libraries' locks and those that tutorials teach.
 */
@NullMarked
package dev.locktrial.trial.store.redis;

import org.jspecify.annotations.NullMarked;
