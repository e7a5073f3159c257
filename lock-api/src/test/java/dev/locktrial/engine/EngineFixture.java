package dev.locktrial.engine;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.locktrial.DistributedLock;
import dev.locktrial.Lease;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request.Operation;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;

/** An engine with the default term of 10 s, on a fake clock and a scripted store. */
abstract class EngineFixture {
  static final Duration LONG = Duration.ofHours(1);
  static final Reply BUSY = new Reply.Busy(Duration.ofSeconds(10));

  final FakeClock clock = new FakeClock();
  final ScriptedStore store = new ScriptedStore();
  final Engine engine = Engines.on(store, clock);
  final DistributedLock lock = engine.mutex("phone");

  @AfterEach
  final void closeEngine() {
    store.releaseReply = Reply.Found.HELD;
    store.calls.forEach(ScriptedStore.Call::fail);
    engine.close();
  }

  final Lease granted(long sequence) {
    CompletableFuture<Lease> lease = lock.acquireAsync(LONG);
    store.expect(Operation.QUEUE).answer(new Reply.Granted(sequence));
    return result(lease);
  }

  static <T> T result(CompletableFuture<T> future) {
    return future.copy().orTimeout(10, SECONDS).join();
  }

  static Throwable failure(CompletableFuture<?> future) {
    return catchThrowable(() -> result(future)).getCause();
  }
}
