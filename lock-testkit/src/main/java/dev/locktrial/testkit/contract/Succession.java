package dev.locktrial.testkit.contract;

import dev.locktrial.Lease;
import dev.locktrial.LockService;

/**
 * What a rival saw when it asked for a lock whose holder had not released it.
 *
 * @param twoHolders whether both leases were valid at one moment
 * @param tokenRose whether the rival's token was larger than the holder's
 */
public record Succession(boolean twoHolders, boolean tokenRose) {
  /** The holder was invalid before the rival was granted, with a larger token. */
  public static final Succession ORDERLY = new Succession(false, true);

  /**
   * Connects only now, as a process that knows nothing of what happened, and waits for the lock.
   */
  public static Succession of(Lease holder, String name, String rivalUrl) {
    try (LockService rival = LockService.connect(rivalUrl)) {
      return of(holder, name, rival);
    }
  }

  /** The same, for a rival that is running already. */
  public static Succession of(Lease holder, String name, LockService rival) {
    try (Lease successor = Locks.take(rival, name)) {
      // A lost lease never becomes valid again. So if the holder is valid after the successor was
      // seen valid, both were valid at once.
      boolean twoHolders = successor.isValid() && holder.isValid();
      return new Succession(twoHolders, successor.fencingToken() > holder.fencingToken());
    }
  }
}
