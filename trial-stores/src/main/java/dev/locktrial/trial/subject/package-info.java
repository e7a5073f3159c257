/** What a lock or a store implements to be put on trial, and the catalogue that finds them. */
@NullMarked
package dev.locktrial.trial.subject;

import org.jspecify.annotations.NullMarked;
