package dev.locktrial.engine;

import static dev.locktrial.spi.Request.Operation.QUEUE;
import static dev.locktrial.spi.Request.Operation.TRY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.LockTimeoutException;
import dev.locktrial.spi.Reply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClaimWindowTest extends EngineFixture {
  /** ZooKeeper adds the claims for one lock one after another, each with a write to a quorum. */
  @ParameterizedTest
  @ValueSource(strings = {"fair", "semaphore", "expiring"})
  void manyCallersWhoCannotWaitHearBusyFromAStoreThatAnswersOneAtATime(String kind) {
    DistributedLock held =
        switch (kind) {
          case "fair" -> engine.fairMutex("phone");
          case "semaphore" -> engine.semaphore("phone", 2);
          default -> engine.expiringSemaphore("phone", 2, LONG);
        };
    List<CompletableFuture<Lease>> callers =
        Stream.generate(() -> held.acquireAsync(Duration.ZERO)).limit(500).toList();

    while (!store.calls.isEmpty()) {
      clock.advance(100);
      store.expect(TRY).answer(BUSY);
    }

    assertThat(callers)
        .allSatisfy(caller -> assertThat(failure(caller)).isInstanceOf(LockTimeoutException.class));
  }

  @Test
  void aCallerWhoCannotWaitDoesNotOvertakeOneWhoCan() {
    DistributedLock fair = engine.fairMutex("phone");
    for (int i = 0; i < 3; i++) {
      fair.acquireAsync(Duration.ZERO);
    }
    CompletableFuture<Lease> patient = fair.acquireAsync(LONG);
    CompletableFuture<Lease> last = fair.acquireAsync(Duration.ZERO);
    clock.advance(1);

    for (int i = 0; i < 3; i++) {
      store.expect(TRY).answer(BUSY);
    }
    store.expect(QUEUE).answer(new Reply.Granted(1));

    assertThat(result(patient).isValid()).isTrue();
    store.expect(TRY).answer(BUSY);
    assertThat(failure(last)).isInstanceOf(LockTimeoutException.class);
  }
}
