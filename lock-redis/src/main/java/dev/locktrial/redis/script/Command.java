package dev.locktrial.redis.script;

import dev.locktrial.encoding.ModeCodes;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Request;
import java.util.Locale;

/**
 * One command of the lock script.
 *
 * @param number what the verb's comment says, or else zero
 */
public record Command(Verb verb, Claim claim, long number) {
  public enum Verb {
    /** On RedLock, the number is the claim's arrival time, by which every node orders its queue. */
    QUEUE,
    /** As {@code QUEUE}, but a release may grant it. The number says when the claim asked. */
    AWAIT,
    /** The number is as for {@code QUEUE}. */
    TRY,
    RENEW,
    RELEASE,
    /** The number is for how many milliseconds to keep the latch once it is open. */
    ARRIVE,
    COUNT,
    /** If the claim holds, raises its token and the server's sequence to the number. */
    RAISE,
    /** Turns the grant whose token is the number back into a waiter, since it found no quorum. */
    YIELD,
    /** Removes the grant whose token is the number, since it found no quorum. */
    DROP;

    private final String word = name().toLowerCase(Locale.ROOT);
  }

  public static Command of(Request request, long number) {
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
