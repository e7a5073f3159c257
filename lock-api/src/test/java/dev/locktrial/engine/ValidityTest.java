package dev.locktrial.engine;

import static dev.locktrial.spi.Request.Operation.QUEUE;
import static dev.locktrial.spi.Request.Operation.RELEASE;
import static dev.locktrial.spi.Request.Operation.RENEW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Reply.Found;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ValidityTest extends EngineFixture {
  @Test
  void validityCountsFromWhenTheRequestWasSentLessTheDriftMargin() {
    CompletableFuture<Lease> pending = lock.acquireAsync(LONG);
    clock.pause(3000);
    store.expect(QUEUE).answer(new Reply.Granted(1));
    Lease lease = result(pending);
    clock.pause(6499);
    assertThat(lease.isValid()).isTrue();
    clock.pause(1);
    assertThat(lease.isValid()).isFalse();
  }

  @Test
  void aRenewalAlsoCountsFromWhenItWasSent() {
    Lease lease = granted(1);
    clock.advance(3334);
    clock.pause(5000);
    store.expect(RENEW).answer(Found.HELD);
    clock.pause(4490);
    assertThat(lease.isValid()).isTrue();
    clock.pause(10);
    assertThat(lease.isValid()).isFalse();
  }

  @Test
  void aRenewalThatArrivesAfterTheExpiryDoesNotReviveTheLease() {
    Lease lease = granted(1);
    clock.advance(3334);
    clock.pause(6200);
    store.expect(RENEW).answer(Found.HELD);
    assertThat(lease.isValid()).isFalse();
  }

  @Test
  void theHolderIsToldOnTimeWhileARenewalHangs() {
    CompletableFuture<Long> told = new CompletableFuture<>();
    long start = clock.now();
    granted(1).onLost(() -> told.complete(clock.now() - start));
    clock.advance(9500);
    assertThat(result(told)).isEqualTo(9_500_000_000L);
  }

  @Test
  void aFailedRenewalIsTriedAgain() {
    Lease lease = granted(1);
    clock.advance(3334);
    for (int i = 0; i < 20; i++) {
      store.expect(RENEW).fail();
      clock.advance(100);
    }
    store.expect(RENEW).answer(Found.HELD);
    clock.pause(9000);
    assertThat(lease.isValid()).isTrue();
  }

  @Test
  void aGrantThatTheStoreHasForgottenIsLostAndNeverAcquiredAgain() {
    Lease lease = granted(1);
    clock.advance(3334);
    store.expect(RENEW).answer(Found.NOT_HELD);
    store.expect(RELEASE).answer(Found.NOT_HELD);
    clock.advance(60_000);
    assertThat(store.calls).isEmpty();
    assertThatThrownBy(lease::close)
        .isInstanceOf(LeaseLostException.class)
        .hasMessage("The lease on 'phone' was lost: the store no longer has it");
    lease.close();
  }

  @Test
  void aReleaseThatFindsTheGrantGoneReportsTheLoss() {
    Lease lease = granted(1);
    store.releaseReply = Found.NOT_HELD;
    assertThatThrownBy(lease::close).isInstanceOf(LeaseLostException.class);
  }

  @Test
  void aGrantThatArrivesExpiredIsAskedForAgain() {
    CompletableFuture<Lease> pending = lock.acquireAsync(LONG);
    clock.pause(9500);
    store.expect(QUEUE).answer(new Reply.Granted(1));
    clock.advance(0);
    store.expect(QUEUE).answer(new Reply.Granted(2));
    assertThat(result(pending).fencingToken()).isEqualTo(2 << 10);
  }

  @Test
  void aGrantThatWasRevokedOnItsWayIsAskedForAgain() {
    CompletableFuture<Lease> pending = lock.acquireAsync(LONG);
    ScriptedStore.Call first = store.expect(QUEUE);
    store.context.events().lost(first.claimId(), "the session ended");
    first.answer(new Reply.Granted(1));
    clock.advance(0);
    store.expect(QUEUE).answer(new Reply.Granted(2));
    assertThat(result(pending).fencingToken()).isEqualTo(2 << 10);
  }

  @Test
  void aGrantThatIsPassedOnNeedsNoRequestAndCountsFromWhenTheClaimLastAsked() {
    long askedAt = clock.now();
    CompletableFuture<Lease> pending = lock.acquireAsync(LONG);
    ScriptedStore.Call asking = store.expect(QUEUE);
    clock.pause(400);
    store.context.events().granted(asking.claimId(), new Reply.Granted(3), askedAt);
    asking.answer(BUSY);
    Lease lease = result(pending);
    assertThat(store.calls).isEmpty();
    clock.pause(9099);
    assertThat(lease.isValid()).isTrue();
    clock.pause(1);
    assertThat(lease.isValid()).isFalse();
  }

  @Test
  void newsOfAnOldGrantIsNotTakenForANewOne() {
    long askedAt = clock.now();
    CompletableFuture<Lease> pending = lock.acquireAsync(LONG);
    store.expect(QUEUE).answer(BUSY);
    clock.pause(11_000);
    clock.advance(0);
    ScriptedStore.Call again = store.expect(QUEUE);
    again.answer(BUSY);
    store.context.events().granted(again.claimId(), new Reply.Granted(3), askedAt);
    store.expect(QUEUE).answer(new Reply.Granted(8));
    assertThat(result(pending).fencingToken()).isEqualTo(8 << 10);
  }

  @Test
  void aListenerRunsEvenIfItComesLateOrAnotherOneThrows() {
    Lease lease = granted(1);
    lease.onLost(() -> {
      throw new IllegalStateException("a faulty listener");
    });
    clock.advance(9500);
    CompletableFuture<Boolean> told = new CompletableFuture<>();
    lease.onLost(() -> told.complete(true));
    assertThat(result(told)).isTrue();
  }

  @Test
  void aReleasedLeaseLeavesNoRenewalOrTimer() {
    store.releaseReply = Found.HELD;
    granted(1).close();
    assertThat(clock.pendingTasks()).isZero();
    assertThat(store.calls).isEmpty();
  }
}
