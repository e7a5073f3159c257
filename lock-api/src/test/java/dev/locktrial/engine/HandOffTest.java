package dev.locktrial.engine;

import static dev.locktrial.spi.Request.Operation.QUEUE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Reply.Found;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HandOffTest extends EngineFixture {
  @BeforeEach
  void answerReleasesAtOnce() {
    store.releaseReply = Found.HELD;
  }

  @Test
  void withinTheSliceTheGrantPassesOnWithALargerTokenAndNoRequest() {
    Lease first = granted(5);
    CompletableFuture<Lease> next = lock.acquireAsync(LONG);
    clock.advance(9);
    first.close();
    assertThat(result(next).fencingToken()).isEqualTo(first.fencingToken() + 1);
    assertThat(first.isValid()).isFalse();
    assertThat(store.calls).isEmpty();
  }

  @Test
  void afterTheSliceTheServiceGoesToTheBackOfTheStoresQueue() {
    Lease first = granted(5);
    CompletableFuture<Lease> next = lock.acquireAsync(LONG);
    clock.advance(10);
    first.close();
    store.expect(QUEUE).answer(new Reply.Granted(7));
    assertThat(result(next).fencingToken()).isEqualTo(7 << 10);
  }

  @Test
  void handOffsStopBeforeTheirTokensReachThoseOfTheNextGrant() {
    Lease lease = granted(5);
    for (int i = 1; i < 1024; i++) {
      CompletableFuture<Lease> next = lock.acquireAsync(LONG);
      lease.close();
      lease = result(next);
    }
    assertThat(lease.fencingToken()).isEqualTo((6 << 10) - 1);
    lock.acquireAsync(LONG);
    lease.close();
    store.expect(QUEUE);
  }

  @Test
  void aLostLeaseThatIsNotClosedNeitherBlocksNorLaterFreesTheNextHolder() {
    Lease stale = granted(5);
    CompletableFuture<Lease> next = lock.acquireAsync(LONG);
    clock.pause(9500);
    assertThat(stale.isValid()).isFalse();
    store.expect(QUEUE).answer(new Reply.Granted(9));
    assertThatThrownBy(stale::close).isInstanceOf(LeaseLostException.class);
    assertThat(result(next).isValid()).isTrue();
  }
}
