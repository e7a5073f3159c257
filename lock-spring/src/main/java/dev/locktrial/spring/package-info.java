/** The Spring Boot starter: lock services from properties, {@code @Locked}, meters and health. */
@NullMarked
package dev.locktrial.spring;

import org.jspecify.annotations.NullMarked;
