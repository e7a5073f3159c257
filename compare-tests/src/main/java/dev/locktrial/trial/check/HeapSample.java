package dev.locktrial.trial.check;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.List;

/** A worker's heap in use after a full collection, at a time from the start of the history. */
public record HeapSample(String worker, long atMillis, long bytes) {
  static List<HeapSample> allIn(History history, long origin) {
    return history.all(Event.Heap.class).stream()
        .map(heap ->
            new HeapSample(heap.worker(), NANOSECONDS.toMillis(heap.t() - origin), heap.bytes()))
        .toList();
  }
}
