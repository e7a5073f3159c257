package dev.locktrial.sitout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Threads;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WatchedLaneTest implements Scheduler {
  private final List<String> events = new ArrayList<>();

  @Test
  void theFirstCheckInIsScheduledOnlyOnceTheFirstDialHasEndedEvenIfThatFailed() {
    Duration term = Duration.ofSeconds(10);
    StoreContext context =
        new StoreContext(new LockUrl("test:", Map.of()), "0", term, null, this, new Threads());
    WatchedLane.Dialer<Integer> down =
        timeout -> {
          events.add("dial");
          throw new IOException("refused");
        };
    try (WatchedLane<Integer> lane =
        new WatchedLane<>(
            context, new SitOut(context, term), context.threads().pool("watch", 1), true, down)) {
      assertThatThrownBy(lane::connect).hasMessage("refused");
    }

    assertThat(events).containsExactly("dial", "timer");
  }

  @Override
  public long now() {
    return 0;
  }

  @Override
  public Timer at(long time, Runnable task) {
    events.add("timer");
    return () -> {};
  }
}
