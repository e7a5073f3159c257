package dev.locktrial.fence;

import org.jspecify.annotations.Nullable;

/** What a fenced read found, and the stamp under which a value derived from it may be written. */
public record Reading<T extends @Nullable Object>(T value, Stamp stamp) {}
