package dev.locktrial.zookeeper;

import java.lang.reflect.Field;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Skips the sleep of up to a second that ZooKeeper's client takes before each reconnection, which
 * alone can use up a short lease. The client has no setting for it, only a private flag. If that is
 * gone, reconnecting is slower and nothing else changes.
 */
final class ReconnectSleep {
  private static final Logger LOG = LoggerFactory.getLogger(ReconnectSleep.class);

  private ReconnectSleep() {}

  /** Call it on the client's send thread, which is the object that has the flag. */
  static void skipNext() {
    Thread sender = Thread.currentThread();
    try {
      Field flag = sender.getClass().getDeclaredField("isFirstConnect");
      flag.setAccessible(true);
      flag.setBoolean(sender, true);
    } catch (ReflectiveOperationException | RuntimeException e) {
      LOG.debug("This ZooKeeper client will sleep before it reconnects", e);
    }
  }
}
