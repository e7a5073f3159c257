package dev.locktrial.trial.bench;

import dev.locktrial.trial.subject.TrialKind;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;

/** Counts who is under each name, which catches a shared lock that admits too many. */
final class HolderCount {
  private static final int READERS = 1 << 16;

  private final AtomicIntegerArray inside;
  private final int room;
  private final LongAdder excess = new LongAdder();

  HolderCount(TrialKind kind, int names) {
    inside = new AtomicIntegerArray(names);
    room = kind == TrialKind.SEMAPHORE ? TrialKind.PERMITS : READERS;
  }

  /** Runs the work of a holder, which takes up all the room unless it shares. */
  void count(int name, boolean shares, IntConsumer work) {
    int weight = shares ? 1 : room;
    if (inside.addAndGet(name, weight) > room) {
      excess.increment();
    }
    work.accept(name);
    inside.addAndGet(name, -weight);
  }

  long excess() {
    return excess.sum();
  }
}
