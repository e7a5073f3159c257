/**
 * The plug-ins that come with Locktrial. Those with servers have a package for each client family.
 */
@NullMarked
package dev.locktrial.trial.store;

import org.jspecify.annotations.NullMarked;
