package dev.locktrial.redis.redlock;

import dev.locktrial.spi.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Collects the nodes' answers to one command, until they decide its outcome. Thread-safe. */
final class VoteCollector {
  /** The answers that had arrived at one moment. */
  record Votes(List<Reply> replies, int outstanding, @Nullable Throwable failure) {
    int count(Predicate<Reply> kind) {
      int count = 0;
      for (Reply reply : replies) {
        count += kind.test(reply) ? 1 : 0;
      }
      return count;
    }

    IOException noQuorum(int quorum) {
      return new IOException(
          "no quorum of %d nodes agreed, and %d answered".formatted(quorum, replies.size()),
          failure);
    }
  }

  final CompletableFuture<Votes> result = new CompletableFuture<>();
  private final Predicate<Votes> settled;
  private final List<Reply> replies = new ArrayList<>();
  private int outstanding;
  private @Nullable Throwable failure;

  /** The result completes when the votes meet the condition, or when every node has answered. */
  VoteCollector(List<CompletableFuture<Reply>> pending, Predicate<Votes> settled) {
    this.settled = settled;
    this.outstanding = pending.size();
    pending.forEach(vote -> vote.whenComplete(this::add));
  }

  synchronized Votes soFar() {
    return new Votes(List.copyOf(replies), outstanding, failure);
  }

  private void add(@Nullable Reply reply, @Nullable Throwable error) {
    Votes votes;
    synchronized (this) {
      outstanding--;
      if (reply != null) {
        replies.add(reply);
      } else {
        failure = error;
      }
      votes = soFar();
    }
    if (!result.isDone() && (votes.outstanding == 0 || settled.test(votes))) {
      result.complete(votes);
    }
  }
}
