package dev.locktrial.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.locktrial.spi.Reply;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.spi.StoreEvents;
import dev.locktrial.spi.Subscriber;
import dev.locktrial.support.Threads;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class PassedGrantTest implements StoreEvents, Subscriber.Feed {
  private final FakeClock clock = new FakeClock();
  private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
  private final CompletableFuture<Long> termStart = new CompletableFuture<>();

  @Test
  void aGrantThatIsPassedOnCountsFromWhenTheWaiterAskedAndNotFromWhenItHeard() {
    StoreContext context =
        new StoreContext(
            new LockUrl("test:", Map.of()),
            "a",
            Duration.ofSeconds(10),
            this,
            clock,
            new Threads());
    try (Subscriber subscriber = new Subscriber(context, timeout -> this)) {
      subscriber.cover(new Reply.Busy(Duration.ZERO));
      await().until(() -> subscriber.stamp() > 0);
      clock.advance(700);
      long asked = clock.now();
      long stamp = subscriber.stamp();

      clock.advance(3000);
      messages.add("a-1 42 " + stamp);

      assertThat(termStart.join()).isEqualTo(asked);
    }
  }

  @Override
  public List<String> next() throws InterruptedException {
    return List.of(messages.take());
  }

  @Override
  public void granted(String claimId, Reply.Granted grant, long askedAt) {
    termStart.complete(askedAt);
  }

  @Override
  public void close() {}

  @Override
  public void wake(String claimId) {}

  @Override
  public void wakeAll() {}

  @Override
  public void lost(String claimId, String reason) {}
}
