package dev.locktrial.redis;

import dev.locktrial.spi.Lane;
import dev.locktrial.spi.Reply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** Checks a server again now and then, since an operator can change it under open connections. */
final class RecheckingWire implements Lane.Wire<Command> {
  private static final long INTERVAL = Duration.ofSeconds(5).toNanos();

  private final ScriptWire wire;
  private final Callable<?> check;
  private long checkedAt = System.nanoTime();

  RecheckingWire(ScriptWire wire, Callable<?> check) {
    this.wire = wire;
    this.check = check;
  }

  @Override
  public List<Reply> exchange(List<Command> batch, Duration timeout) throws Exception {
    long start = System.nanoTime();
    List<Reply> replies = wire.exchange(batch, timeout);
    long now = System.nanoTime();
    // After the batch, which has just shown that the server answers, and only with time to spare.
    if (now - checkedAt > INTERVAL && now - start < timeout.toNanos() / 8) {
      check.call();
      checkedAt = now;
    }
    return replies;
  }

  @Override
  public void close() {
    wire.close();
  }
}
