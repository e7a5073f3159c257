/** The trial's faults, each with the script that injects it into a running cell. */
@NullMarked
package dev.locktrial.trial.fault;

import org.jspecify.annotations.NullMarked;
