/**
 * Small services that the engine and the backends share: threads, error messages and resource
 * files.
 */
@NullMarked
package dev.locktrial.support;

import org.jspecify.annotations.NullMarked;
