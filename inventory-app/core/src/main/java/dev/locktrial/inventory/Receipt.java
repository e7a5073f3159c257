package dev.locktrial.inventory;

import java.util.Optional;

/**
 * What a purchase did to each counter.
 *
 * @param fenced empty for a purchase with no token, which leaves that counter alone
 * @param unit the plain count that was read, which numbers the unit that was sold; else zero
 */
public record Receipt(Outcome plain, Optional<Outcome> fenced, long unit) {}
