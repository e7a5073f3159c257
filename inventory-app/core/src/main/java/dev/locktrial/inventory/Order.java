package dev.locktrial.inventory;

import java.util.Optional;

/**
 * What a buyer asks for.
 *
 * @param key the same in every repeat of this order, if the buyer gave one
 */
public record Order(String item, Optional<String> key) {}
