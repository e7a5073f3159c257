package dev.locktrial.inventory;

/**
 * How many of an item are left, counted twice so that one run shows what fencing changes.
 *
 * @param plain the counter that only the lock protects
 * @param fenced the counter behind the fence guard
 */
public record Counts(long plain, long fenced) {}
