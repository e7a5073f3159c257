/** A flash sale on real processes: servers, a registry, a gateway, shops and buyers. */
@NullMarked
package dev.locktrial.trial.sale;

import org.jspecify.annotations.NullMarked;
