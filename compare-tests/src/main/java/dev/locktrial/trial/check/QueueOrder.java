package dev.locktrial.trial.check;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.List;

/**
 * Checks a fair lock's order. A thread can stall between its stamp and its request, so only the
 * waiters that the trial gave ample time to queue have a place that is known.
 *
 * @param owed how many grants went to such waiters
 * @param outOfOrder how many went, before one of those, to someone who asked after they had queued
 */
record QueueOrder(long owed, long outOfOrder) {
  static QueueOrder in(History history, List<Hold> holds) {
    long owed = 0;
    long outOfOrder = 0;
    for (Event.Queued queued : history.all(Event.Queued.class)) {
      long newcomers = 0;
      for (Hold hold : holds) {
        if (hold.since() > queued.t()) {
          newcomers++;
        } else if (hold.since() <= queued.askedBy() && hold.start() > queued.t()) {
          owed++;
          outOfOrder += newcomers;
          newcomers = 0;
        }
      }
    }
    return new QueueOrder(owed, outOfOrder);
  }
}
