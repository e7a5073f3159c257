package dev.locktrial.trial.check;

import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.history.History;
import java.util.List;

/**
 * Checks a fair lock's order. A thread can stall between its timestamp and its request, so
 * timestamps alone do not give the order. A {@link Event.Queued} event says which waiters had
 * certainly queued.
 *
 * @param served how many of those waiters were granted the lock
 * @param outOfOrder how many grants went to a later arrival while one of them still waited
 */
record QueueOrder(long served, long outOfOrder) {
  static QueueOrder in(History history, List<Hold> holds) {
    long served = 0;
    long outOfOrder = 0;
    for (Event.Queued queued : history.all(Event.Queued.class)) {
      long newcomers = 0;
      for (Hold hold : holds) {
        if (hold.askedAt() > queued.t()) {
          newcomers++;
        } else if (hold.askedAt() <= queued.askedBy() && hold.start() > queued.t()) {
          served++;
          outOfOrder += newcomers;
          newcomers = 0;
        }
      }
    }
    return new QueueOrder(served, outOfOrder);
  }
}
