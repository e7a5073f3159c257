package dev.locktrial.redis.redlock;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.locktrial.Guarantees;
import dev.locktrial.redis.redlock.VoteCollector.Votes;
import dev.locktrial.redis.safety.SafetyOptions;
import dev.locktrial.redis.script.Command;
import dev.locktrial.redis.script.Command.Verb;
import dev.locktrial.redis.script.Shard;
import dev.locktrial.spi.Claim;
import dev.locktrial.spi.Reply;
import dev.locktrial.spi.Reply.Found;
import dev.locktrial.spi.Request;
import dev.locktrial.spi.Scheduler;
import dev.locktrial.spi.Store;
import dev.locktrial.spi.StoreContext;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A lock that is held while a majority of independent nodes say so. All are asked at once. */
final class RedlockStore implements Store {
  /** How long a split vote waits for nodes that are slower than the quorum, and may be dead. */
  private static final long SLOW_NODE_WAIT = Duration.ofMillis(50).toNanos();

  private final StoreContext context;
  private final Guarantees guarantees;
  private final List<Shard> nodes;
  private final int quorum;

  /** When each waiter arrived. All nodes order their queues by it, so split votes do not recur. */
  private final Map<String, Long> arrivalTimes = new ConcurrentHashMap<>();

  RedlockStore(StoreContext context) {
    SafetyOptions safety = SafetyOptions.of(context);
    this.context = context;
    this.nodes = RedlockNodes.connect(context, safety);
    this.guarantees = safety.ofQuorum(Shard.noticeRestores(nodes));
    this.quorum = RedlockNodes.quorum(nodes.size());
  }

  @Override
  public CompletableFuture<Reply> send(Request request) {
    return switch (request.operation()) {
      case QUEUE, TRY -> acquire(request);
      case RENEW -> confirm(Command.of(request, 0), request.deadline());
      case RELEASE -> release(request);
      case ARRIVE, COUNT -> throw new UnsupportedOperationException("A quorum has no latches");
    };
  }

  private CompletableFuture<Reply> acquire(Request request) {
    Claim claim = request.claim();
    boolean stays = request.operation() == Request.Operation.QUEUE;
    long arrivedAt = arrivalTimes.computeIfAbsent(claim.id(), _ -> nodesTime());
    List<CompletableFuture<Reply>> pending =
        broadcast(Command.of(request, arrivedAt), request.deadline());
    return collectVotes(pending)
        .thenCompose(votes -> {
          if (votes.count(Reply.Granted.class::isInstance) >= quorum) {
            arrivalTimes.remove(claim.id());
            return agreeOnToken(claim, votes, request.deadline());
          }
          Optional<Reply> refusal = refusal(votes);
          // The engine sends no release after "busy" to a try, so the claim must then be gone.
          boolean leaves = !stays && refusal.orElse(null) instanceof Reply.Busy;
          if (leaves) {
            arrivalTimes.remove(claim.id());
          }
          giveBack(leaves ? Verb.DROP : Verb.YIELD, claim, pending);
          return refusal
              .map(CompletableFuture::completedFuture)
              .orElseGet(() -> failedFuture(votes.noQuorum(quorum)));
        });
  }

  private CompletableFuture<Votes> collectVotes(List<CompletableFuture<Reply>> pending) {
    Predicate<Votes> granted = votes -> votes.count(Reply.Granted.class::isInstance) >= quorum;
    Predicate<Votes> busy = votes -> votes.count(Reply.Busy.class::isInstance) >= quorum;
    VoteCollector collector = new VoteCollector(pending, granted.or(busy));
    Scheduler scheduler = context.scheduler();
    new VoteCollector(pending, votes -> votes.count(RedlockStore::isVote) >= quorum)
        .result.thenRun(() -> {
          if (!collector.result.isDone()) {
            Runnable giveUp = () -> collector.result.complete(collector.soFar());
            Scheduler.Timer timer = scheduler.at(scheduler.now() + SLOW_NODE_WAIT, giveUp);
            collector.result.thenRun(timer::cancel);
          }
        });
    return collector.result;
  }

  /**
   * The token is the largest sequence in the quorum. It may be used only once a quorum of the nodes
   * that granted it have reached that sequence. The next holder's quorum then includes one of those
   * nodes, and so draws a larger token.
   */
  private CompletableFuture<Reply> agreeOnToken(Claim claim, Votes votes, long deadline) {
    Reply.Granted highest =
        replies(votes, Reply.Granted.class)
            .max(Comparator.comparingLong(Reply.Granted::sequence))
            .orElseThrow();
    if (votes.count(highest::equals) >= quorum) {
      return completedFuture(highest);
    }
    return confirm(new Command(Verb.RAISE, claim, highest.sequence()), deadline)
        .thenCompose(found ->
            found == Found.HELD
                ? completedFuture(highest)
                : failedFuture(
                    new IOException("the grant expired before its token reached a quorum")));
  }

  /** The answer is "busy" only if a quorum could grant. Otherwise nobody can take the lock. */
  private Optional<Reply> refusal(Votes votes) {
    Stream<? extends Reply> refusals =
        votes.count(RedlockStore::isVote) >= quorum
            ? replies(votes, Reply.Busy.class).sorted(Comparator.comparing(Reply.Busy::retryAfter))
            : replies(votes, Reply.Withheld.class)
                .sorted(Comparator.comparing(Reply.Withheld::retryAfter));
    return refusals.findFirst().map(Reply.class::cast);
  }

  /**
   * Gives back grants that found no quorum, also those that are still to arrive. A plain release
   * would not do: the claim may ask again, and a delayed release would then undo its real grant.
   */
  private void giveBack(Verb verb, Claim claim, List<CompletableFuture<Reply>> pending) {
    for (int i = 0; i < nodes.size(); i++) {
      Shard node = nodes.get(i);
      CompletableFuture<Reply> answer = pending.get(i);
      answer.thenAccept(vote -> {
        if (vote instanceof Reply.Granted(long sequence)) {
          long deadline = context.scheduler().now() + context.timeout().toNanos();
          node.send(new Command(verb, claim, sequence), deadline, false);
        }
      });
    }
  }

  private CompletableFuture<Reply> confirm(Command command, long deadline) {
    return decide(
        command, deadline, votes -> votes.count(Found.HELD::equals) >= quorum || isGone(votes));
  }

  /** Goes to every node, since one that seemed to fail may have granted. */
  private CompletableFuture<Reply> release(Request request) {
    arrivalTimes.remove(request.claim().id());
    Command command = Command.of(request, 0);
    return decide(command, request.deadline(), votes -> votes.replies().size() >= quorum);
  }

  /** Asks every node, and says whether the claim held once the votes are enough to tell. */
  private CompletableFuture<Reply> decide(Command command, long deadline, Predicate<Votes> enough) {
    return new VoteCollector(broadcast(command, deadline), enough)
        .result.thenCompose(votes ->
            enough.test(votes)
                ? completedFuture(Found.of(!isGone(votes)))
                : failedFuture(votes.noQuorum(quorum)));
  }

  private boolean isGone(Votes votes) {
    return votes.count(Found.NOT_HELD::equals) > nodes.size() - quorum;
  }

  private List<CompletableFuture<Reply>> broadcast(Command command, long deadline) {
    return nodes.stream().map(node -> node.send(command, deadline, false)).toList();
  }

  /** The time on the nodes' clocks, so that a client with a slow clock cannot jump the queue. */
  private long nodesTime() {
    return nodes.stream().mapToLong(node -> node.serverTime().orElse(0)).max().orElseThrow();
  }

  private static boolean isVote(Reply reply) {
    return !(reply instanceof Reply.Withheld);
  }

  private static <T extends Reply> Stream<T> replies(Votes votes, Class<T> kind) {
    return votes.replies().stream().filter(kind::isInstance).map(kind::cast);
  }

  @Override
  public Duration term() {
    return context.term();
  }

  @Override
  public Guarantees guarantees() {
    return guarantees;
  }

  @Override
  public void close() {
    nodes.forEach(Shard::close);
  }
}
