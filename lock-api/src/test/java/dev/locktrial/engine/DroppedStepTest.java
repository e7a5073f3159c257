package dev.locktrial.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LockException;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request.Operation;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** With no memory, a timer's task or an answer can be dropped without leaving any mark. */
class DroppedStepTest extends EngineFixture {
  @Test
  void aLeaseIsStillRenewed() {
    Lease lease = granted(1);
    clock.dropTasks();

    clock.advance(5000);
    engine.repair();
    store.expect(Operation.RENEW).answer(Reply.Found.HELD);
    clock.pause(6000);

    assertThat(lease.isValid()).isTrue();
  }

  @Test
  void aClaimThatTheStoreNeverAnswersForAgainDoesNotBlockItsName() {
    CompletableFuture<Lease> wait = lock.acquireAsync(LONG);
    String wedged = store.expect(Operation.QUEUE).claimId();

    for (int i = 0; i < 2; i++) {
      clock.advance(15_000);
      engine.repair();
      assertThat(store.expect(Operation.RELEASE).claimId()).isEqualTo(wedged);
    }
    store.expect(Operation.QUEUE).answer(new Reply.Granted(1));

    assertThat(result(wait).isValid()).isTrue();
  }

  @Test
  void aGrantThatCouldNotBeTakenInIsGivenBackByTheNextRepair() {
    lock.acquireAsync(LONG);
    ScriptedStore.Call first = store.expect(Operation.QUEUE);
    first.answer(BUSY);
    clock.beforeNextTimer(() -> {
      throw new OutOfMemoryError("planted");
    });
    assertThatThrownBy(() ->
            store.context.events().granted(first.claimId(), new Reply.Granted(1), clock.now()))
        .hasMessage("planted");

    engine.repair();

    store.expect(Operation.RELEASE).answer(Reply.Found.HELD);
    store.expect(Operation.QUEUE);
  }

  @Test
  void aWaitStillEnds() {
    CompletableFuture<Lease> wait = lock.acquireAsync(Duration.ofSeconds(1));
    store.expect(Operation.QUEUE).answer(BUSY);
    clock.dropTasks();

    clock.advance(2000);
    engine.repair();
    clock.advance(0);

    assertThat(failure(wait)).isInstanceOf(LockException.class);
  }
}
