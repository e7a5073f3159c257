package dev.locktrial.inventory;

import java.util.Optional;

/**
 * What a purchase did to each counter.
 *
 * @param fenced empty for a purchase with no token, which leaves that counter alone
 */
public record Receipt(Outcome plain, Optional<Outcome> fenced) {}
