package dev.locktrial.redis;

import dev.locktrial.spi.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Collects the nodes' answers to one command, until they settle the matter. Thread-safe. */
final class Ballot {
  /** What had arrived when the ballot closed. */
  record Count(List<Reply> replies, int outstanding, @Nullable Throwable failure) {
    int of(Predicate<Reply> kind) {
      int count = 0;
      for (Reply reply : replies) {
        count += kind.test(reply) ? 1 : 0;
      }
      return count;
    }

    int of(Reply.Found found) {
      return of(reply -> reply == found);
    }

    IOException noQuorum(int quorum) {
      return new IOException(
          "no quorum of %d nodes agreed, and %d answered".formatted(quorum, replies.size()),
          failure);
    }
  }

  final CompletableFuture<Count> result = new CompletableFuture<>();
  private final Predicate<Count> settled;
  private final List<Reply> replies = new ArrayList<>();
  private int outstanding;
  private @Nullable Throwable failure;

  /** It closes when the count satisfies the condition, or when every node has answered. */
  Ballot(List<CompletableFuture<Reply>> votes, Predicate<Count> settled) {
    this.settled = settled;
    this.outstanding = votes.size();
    votes.forEach(vote -> vote.whenComplete(this::add));
  }

  synchronized Count count() {
    return new Count(List.copyOf(replies), outstanding, failure);
  }

  private void add(@Nullable Reply reply, @Nullable Throwable error) {
    Count count;
    synchronized (this) {
      outstanding--;
      if (reply != null) {
        replies.add(reply);
      } else {
        failure = error;
      }
      count = count();
    }
    if (!result.isDone() && (count.outstanding == 0 || settled.test(count))) {
      result.complete(count);
    }
  }
}
