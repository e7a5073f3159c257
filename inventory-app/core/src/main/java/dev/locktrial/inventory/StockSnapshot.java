package dev.locktrial.inventory;

import java.util.OptionalLong;

/**
 * What a purchase reads.
 *
 * @param bought the unit that this order has already bought, if it has
 */
public record StockSnapshot(Counts counts, OptionalLong bought) {}
