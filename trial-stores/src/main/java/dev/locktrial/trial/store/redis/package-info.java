/** The plug-ins for Redis and RedLock, with the locks of other libraries and of tutorials. */
@NullMarked
package dev.locktrial.trial.store.redis;

import org.jspecify.annotations.NullMarked;
