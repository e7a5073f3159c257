package dev.locktrial.redis;

import dev.locktrial.encoding.ModeCodes;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Request;
import java.util.Locale;

/**
 * One command of the lock script.
 *
 * @param number a ticket for {@code QUEUE} and {@code TRY}, a stamp for {@code AWAIT}, a token for
 *     {@code RAISE}, {@code YIELD} and {@code DROP}, how long to keep a latch for {@code ARRIVE},
 *     or zero
 */
record Command(Verb verb, Claim claim, long number) {
  enum Verb {
    QUEUE,
    /** As {@code QUEUE}, and a release may pass the lock straight to this claim. */
    AWAIT,
    TRY,
    RENEW,
    RELEASE,
    ARRIVE,
    COUNT,
    /**
     * Lifts the server's sequence and the claim's token to a quorum's token, if the claim holds.
     */
    RAISE,
    /** Turns a grant that found no quorum back into a waiter. */
    YIELD,
    /** Removes a grant that found no quorum. */
    DROP;

    private final String word = name().toLowerCase(Locale.ROOT);

    boolean acquires() {
      return this == QUEUE || this == AWAIT || this == TRY;
    }
  }

  static Command of(Request request, long number) {
    Verb verb =
        switch (request.operation()) {
          case QUEUE -> Verb.QUEUE;
          case TRY -> Verb.TRY;
          case RENEW -> Verb.RENEW;
          case RELEASE -> Verb.RELEASE;
          case ARRIVE -> Verb.ARRIVE;
          case COUNT -> Verb.COUNT;
        };
    return new Command(verb, request.claim(), number);
  }

  String argument() {
    String words = verb.word + " " + ModeCodes.of(claim.mode()) + " " + claim.id() + " " + number;
    return claim.sponsor() == null ? words : words + " " + claim.sponsor();
  }
}
