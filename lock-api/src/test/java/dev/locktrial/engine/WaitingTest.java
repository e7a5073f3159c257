package dev.locktrial.engine;

import static dev.locktrial.spi.Request.Operation.QUEUE;
import static dev.locktrial.spi.Request.Operation.RELEASE;
import static dev.locktrial.spi.Request.Operation.TRY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Lease;
import dev.locktrial.LockTimeoutException;
import dev.locktrial.LockUnavailableException;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Reply.Found;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WaitingTest extends EngineFixture {
  @Test
  void aZeroWaitMakesOneAttemptAndDoesNotQueue() {
    CompletableFuture<Lease> pending = lock.acquireAsync(Duration.ZERO);
    store.expect(TRY).answer(BUSY);
    assertThat(failure(pending)).isInstanceOf(LockTimeoutException.class);
    assertThat(store.calls).isEmpty();
    assertThat(clock.pendingTasks()).isZero();
  }

  @Test
  void aZeroWaitIsNotAnsweredByARequestFromBeforeItBegan() {
    lock.acquireAsync(Duration.ZERO);
    clock.advance(1);
    CompletableFuture<Lease> later = lock.acquireAsync(Duration.ZERO);
    store.expect(TRY).answer(BUSY);
    store.expect(TRY).answer(new Reply.Granted(1));
    assertThat(result(later).isValid()).isTrue();
  }

  @Test
  void aWaitEndsWithALastAttemptThatLeavesTheQueue() {
    CompletableFuture<Lease> pending = lock.acquireAsync(Duration.ofMillis(300));
    store.expect(QUEUE).answer(BUSY);
    clock.advance(300);
    store.expect(TRY).answer(BUSY);
    assertThat(failure(pending)).isInstanceOf(LockTimeoutException.class);
    assertThat(store.calls).isEmpty();
  }

  @Test
  void aStoreThatWasBusyAndThenFellSilentIsUnavailable() {
    CompletableFuture<Lease> pending = lock.acquireAsync(Duration.ofSeconds(2));
    store.expect(QUEUE).answer(BUSY);
    clock.advance(2250);
    assertThat(failure(pending))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("did not answer in time");
  }

  @Test
  void aFailingStoreIsUnavailableAndItsClaimIsReleased() {
    CompletableFuture<Lease> pending = lock.acquireAsync(Duration.ZERO);
    store.expect(TRY).fail();
    clock.advance(750);
    assertThat(failure(pending))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("connection reset");
    store.expect(TRY).fail();
    store.expect(RELEASE);
  }

  @Test
  void aStoreThatWithholdsGrantsIsUnavailableAndSaysWhy() {
    CompletableFuture<Lease> pending = lock.acquireAsync(Duration.ZERO);
    store.expect(TRY).answer(new Reply.Withheld("it is sitting out", Duration.ofSeconds(3)));
    assertThat(failure(pending))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("it is sitting out");
  }

  @Test
  void aRetryRepeatsTheSameClaim() {
    lock.acquireAsync(LONG);
    ScriptedStore.Call first = store.expect(QUEUE);
    first.fail();
    clock.advance(0);
    assertThat(store.expect(QUEUE).claimId()).isEqualTo(first.claimId());
  }

  @Test
  void aWakeUpThatOvertakesTheBusyReplyIsNotLost() {
    lock.acquireAsync(LONG);
    ScriptedStore.Call first = store.expect(QUEUE);
    store.context.events().wake(first.claimId());
    first.answer(BUSY);
    store.expect(QUEUE);
  }

  @Test
  void withoutAWakeUpItAsksAtTheHoldersExpiryOrAfterHalfASecond() {
    lock.acquireAsync(LONG);
    store.expect(QUEUE).answer(new Reply.Busy(Duration.ofMillis(120)));
    clock.advance(120);
    store.expect(QUEUE).answer(BUSY);
    clock.advance(499);
    assertThat(store.calls).isEmpty();
    clock.advance(1);
    store.expect(QUEUE);
  }

  @Test
  void tenThousandWaitersCostTheStoreOneClaim() {
    for (int i = 0; i < 10_000; i++) {
      lock.acquireAsync(LONG);
    }
    assertThat(store.calls).hasSize(1);
  }

  @Test
  void aGrantForACancelledWaitIsReleased() {
    lock.acquireAsync(LONG).cancel(false);
    store.expect(QUEUE).answer(new Reply.Granted(1));
    store.expect(RELEASE).answer(Found.HELD);
    assertThat(clock.pendingTasks()).isZero();
  }

  @Test
  void aFailedReleaseIsRepeatedUntilTheClaimHasLapsed() {
    lock.acquireAsync(LONG).cancel(false);
    store.expect(QUEUE).answer(BUSY);
    int attempts = 0;
    for (; !store.calls.isEmpty(); attempts++) {
      store.expect(RELEASE).fail();
      clock.advance(1000);
    }
    assertThat(attempts).isEqualTo(12);
    assertThat(clock.pendingTasks()).isZero();
  }
}
