package dev.locktrial.spi;

/** What a store can tell the engine unasked. Call these while holding no lock; none blocks. */
public interface StoreEvents {
  /** The waiting claim may now be granted. Unknown ids are ignored. */
  void wake(String claimId);

  /**
   * A release has passed the lock straight to the waiting claim.
   *
   * @param askedAt a time on the scheduler's clock from which the grant lasts a whole term
   */
  void granted(String claimId, Reply.Granted grant, long askedAt);

  /** Wake-ups may have been missed, so every waiting claim should ask again. */
  void wakeAll();

  /** The claim's grant is gone, or is about to be. Its lease is invalid when this returns. */
  void lost(String claimId, String reason);
}
