package dev.locktrial.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.Guarantees;
import dev.locktrial.Kind;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Request.Operation;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A store that answers only when, and what, the test says. */
final class ScriptedStore implements Store, Backend {
  record Call(Request request, CompletableFuture<Reply> reply) {
    void answer(Reply answer) {
      reply.complete(answer);
    }

    void fail() {
      reply.completeExceptionally(new IOException("connection reset"));
    }

    String claimId() {
      return request.claim().id();
    }
  }

  final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  StoreContext context;

  /** If set, releases are answered with it at once, and are not among the calls. */
  volatile Reply releaseReply;

  Call expect(Operation operation) {
    Call call = calls.poll();
    assertThat(call).as("a request to %s", operation).isNotNull();
    assertThat(call.request.operation()).isEqualTo(operation);
    return call;
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    if (request.operation() == Operation.RELEASE && releaseReply != null) {
      return CompletableFuture.completedFuture(releaseReply);
    }
    Call call = new Call(request, new CompletableFuture<>());
    calls.add(call);
    return call.reply;
  }

  @Override
  public Store open(StoreContext given) {
    context = given;
    return this;
  }

  @Override
  public Duration term() {
    return context.term();
  }

  @Override
  public Guarantees guarantees() {
    return Guarantees.except("scripted", Set.of());
  }

  @Override
  public List<String> schemes() {
    return List.of("scripted");
  }

  @Override
  public Set<String> options() {
    return Set.of();
  }

  @Override
  public Set<Kind> kinds() {
    return Set.of(Kind.values());
  }

  @Override
  public void close() {}
}
