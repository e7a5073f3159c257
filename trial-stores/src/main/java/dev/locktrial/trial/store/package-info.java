/** The plug-ins that come with Locktrial. Each store's are in a package below this one. */
@NullMarked
package dev.locktrial.trial.store;

import org.jspecify.annotations.NullMarked;
