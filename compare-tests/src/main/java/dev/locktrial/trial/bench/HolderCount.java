package dev.locktrial.trial.bench;

import dev.locktrial.trial.subject.TrialKind;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;

/** Counts the holders of each name, to catch a shared lock that admits too many. */
final class HolderCount {
  private static final int READERS = 1 << 16;

  private final AtomicIntegerArray inside;
  private final int capacity;
  private final LongAdder excess = new LongAdder();

  HolderCount(TrialKind kind, int names) {
    inside = new AtomicIntegerArray(names);
    capacity = kind == TrialKind.SEMAPHORE ? TrialKind.PERMITS : READERS;
  }

  /** Runs a holder's work. One that shares counts as one, and any other as the whole capacity. */
  void count(int name, boolean shares, IntConsumer work) {
    int weight = shares ? 1 : capacity;
    if (inside.addAndGet(name, weight) > capacity) {
      excess.increment();
    }
    work.accept(name);
    inside.addAndGet(name, -weight);
  }

  long excess() {
    return excess.sum();
  }
}
