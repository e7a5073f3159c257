package dev.locktrial;

/** Something that can go wrong under a lock. {@link Guarantees} are stated in these terms. */
public enum Hazard {
  /** The holder's process dies. */
  HOLDER_CRASH,
  /** The holder's process stops for longer than the term, then goes on. */
  HOLDER_PAUSE,
  /** The network silently drops a client's traffic. */
  PARTITION,
  /** The store carries out a request, and its reply is late or never arrives. */
  LOST_REPLY,
  /** The holder's connection is closed under it. */
  CONNECTION_RESET,
  /** A server restarts, keeping only what it had made durable. */
  RESTART,
  /** The primary dies and a replica, perhaps a lagging one, takes over. */
  FAILOVER,
  /** A replica is promoted while the old primary still answers some clients. */
  SPLIT_BRAIN,
  /** The server runs short of memory, under the eviction policy that it was last seen to have. */
  EVICTION,
  /** A server's wall clock jumps, or differs from its peers' by more than the sit-out. */
  CLOCK_JUMP,
  /** The store's address is pointed at another server, which has none of its data. */
  REPLACEMENT,
  /** The store is put back to an earlier backup. */
  RESTORE
}
