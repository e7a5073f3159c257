package dev.locktrial.spi;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.locktrial.support.Threads;
import dev.locktrial.url.LockUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LaneTest {
  private static final int BREAKS_THE_WIRE = -1;
  private static final int OVERFLOWS_THE_STACK = -2;

  private final List<List<Integer>> batches = new CopyOnWriteArrayList<>();
  private final List<Thread> carriers = new CopyOnWriteArrayList<>();
  private final Semaphore replies = new Semaphore(0);
  private final AtomicInteger dials = new AtomicInteger();

  @AutoClose
  private final Lane<Integer> lane =
      new Lane<>(
          new StoreContext(
              new LockUrl("test:", Map.of()),
              "0",
              Duration.ofSeconds(10),
              null,
              new RealTime(),
              new Threads()),
          timeout -> new EchoWire(dials.incrementAndGet()));

  @Test
  void aLoneCallerDoesTheWorkOnItsOwnThread() throws Exception {
    lane.connect();
    replies.release();
    assertThat(lane.send(7, later(), true)).isCompletedWithValue(new Reply.Granted(107));
    assertThat(carriers).containsExactly(Thread.currentThread());
  }

  @Test
  void callsThatArriveDuringARoundTripShareTheNextOneUnlessTheyHaveExpired() {
    lane.send(1, later(), false);
    await().until(() -> batches.size() == 1);
    lane.send(2, later(), true);
    CompletableFuture<Reply> expired = lane.send(3, System.nanoTime(), true);
    CompletableFuture<Reply> last = lane.send(4, later(), true);
    replies.release(2);
    assertThat(last.join()).isEqualTo(new Reply.Granted(104));
    assertThat(batches).containsExactly(List.of(1), List.of(2, 4));
    assertThat(expired).isCompletedExceptionally();
  }

  @Test
  void aFailedWireIsReplacedAndItsCallsAreNotSentAgain() {
    replies.release(2);
    assertThatThrownBy(lane.send(BREAKS_THE_WIRE, later(), true)::join)
        .hasMessageContaining("reset");
    assertThat(lane.send(5, later(), true).join()).isEqualTo(new Reply.Granted(205));
    assertThat(batches).containsExactly(List.of(BREAKS_THE_WIRE), List.of(5));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anErrorCostsOnlyItsOwnCallAndWire(boolean onTheCallersThread) throws Exception {
    lane.connect();
    replies.release(2);

    assertThatThrownBy(
            () -> lane.send(OVERFLOWS_THE_STACK, later(), onTheCallersThread).get(10, SECONDS))
        .hasCauseInstanceOf(StackOverflowError.class);
    assertThat(lane.send(5, later(), true).get(10, SECONDS)).isEqualTo(new Reply.Granted(205));
  }

  private static long later() {
    return System.nanoTime() + Duration.ofMinutes(1).toNanos();
  }

  private static final class RealTime implements Scheduler {
    @Override
    public long now() {
      return System.nanoTime();
    }

    @Override
    public Timer at(long time, Runnable task) {
      throw new UnsupportedOperationException("A lane needs no timer");
    }
  }

  /** Answers with its own number in the hundreds, and the command in the units. */
  private final class EchoWire implements Lane.Wire<Integer> {
    private final long number;

    EchoWire(int number) {
      this.number = number;
    }

    @Override
    public List<Reply> exchange(List<Integer> batch, Duration timeout) throws Exception {
      carriers.add(Thread.currentThread());
      batches.add(batch);
      replies.acquire();
      if (batch.contains(BREAKS_THE_WIRE)) {
        throw new IOException("reset");
      }
      if (batch.contains(OVERFLOWS_THE_STACK)) {
        throw new StackOverflowError();
      }
      return batch.stream().<Reply>map(n -> new Reply.Granted(number * 100 + n)).toList();
    }

    @Override
    public void close() {}
  }
}
