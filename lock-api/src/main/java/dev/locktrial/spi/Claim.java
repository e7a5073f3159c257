package dev.locktrial.spi;

import org.jspecify.annotations.Nullable;

/**
 * What is asked of a store.
 *
 * @param name the lock's name as the user gave it
 * @param key the lock as at most 210 ASCII letters, digits and {@code _-:.%#}, for stores to use
 * @param id unique to this claim: the {@link StoreContext#serviceId}, a dash and a number
 * @param sponsor for a downgrade, the id of an exclusive claim on the same key. If that one holds,
 *     this one is granted at once, and takes the same place in line.
 */
public record Claim(String name, String key, String id, Mode mode, @Nullable String sponsor) {}
