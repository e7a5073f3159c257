package dev.locktrial.engine;

import dev.locktrial.Lease;
import java.util.List;

/** A lease on one lock or several. */
sealed interface EngineLease extends Lease permits GrantLease, MultiLease {
  List<GrantLease> parts();

  /** Releases a lease that its caller never saw, without waiting. */
  void discard();

  /** For a thread that has run out of memory: needs none, and has it released within a second. */
  void abandon();

  static EngineLease of(List<GrantLease> parts) {
    return parts.size() == 1 ? parts.get(0) : new MultiLease(parts);
  }
}
