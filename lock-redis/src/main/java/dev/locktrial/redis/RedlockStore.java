package dev.locktrial.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.locktrial.Guarantees;
import dev.locktrial.redis.Ballot.Count;
import dev.locktrial.redis.Command.Verb;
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
import java.util.stream.Stream;

/** A lock that is held while a majority of independent nodes say so. All are asked at once. */
final class RedlockStore implements Store {
  /** How long a split vote waits for nodes that are slower than the quorum, and may be dead. */
  private static final long STRAGGLER_PATIENCE = Duration.ofMillis(50).toNanos();

  private final StoreContext context;
  private final Guarantees guarantees;
  private final List<Shard> nodes;
  private final int quorum;

  /** Each waiting claim's place in line. All nodes order by it, so split votes do not recur. */
  private final Map<String, Long> tickets = new ConcurrentHashMap<>();

  RedlockStore(StoreContext context) {
    Protections protections = Protections.of(context);
    this.context = context;
    this.nodes = RedlockNodes.connect(context, protections);
    this.guarantees = protections.ofQuorum(Shard.noticeRestores(nodes));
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
    long ticket = tickets.computeIfAbsent(claim.id(), _ -> newTicket());
    List<CompletableFuture<Reply>> votes =
        broadcast(Command.of(request, ticket), request.deadline());
    return closeBallot(votes)
        .thenCompose(count -> {
          if (count.of(Reply.Granted.class::isInstance) >= quorum) {
            tickets.remove(claim.id());
            return writeBack(claim, count, request.deadline());
          }
          Optional<Reply> refusal = refusal(count);
          // The engine sends no release after "busy" to a try, so the claim must then be gone.
          boolean leaves = !stays && refusal.orElse(null) instanceof Reply.Busy;
          if (leaves) {
            tickets.remove(claim.id());
          }
          giveBack(leaves ? Verb.DROP : Verb.YIELD, claim, votes);
          return refusal
              .map(CompletableFuture::completedFuture)
              .orElseGet(() -> failedFuture(count.noQuorum(quorum)));
        });
  }

  private CompletableFuture<Count> closeBallot(List<CompletableFuture<Reply>> votes) {
    Ballot ballot =
        new Ballot(
            votes,
            count ->
                count.of(Reply.Granted.class::isInstance) >= quorum
                    || count.of(Reply.Busy.class::isInstance) >= quorum);
    Scheduler scheduler = context.scheduler();
    new Ballot(votes, count -> count.of(RedlockStore::isVote) >= quorum)
        .result.thenRun(() -> {
          if (!ballot.result.isDone()) {
            Scheduler.Timer timer =
                scheduler.at(
                    scheduler.now() + STRAGGLER_PATIENCE,
                    () -> ballot.result.complete(ballot.count()));
            ballot.result.thenRun(timer::cancel);
          }
        });
    return ballot.result;
  }

  /**
   * The token is the largest sequence in the quorum. It counts once a quorum of nodes that the
   * claim holds has reached it: the next holder must then win one of those, and so draws a larger
   * one.
   */
  private CompletableFuture<Reply> writeBack(Claim claim, Count count, long deadline) {
    Reply.Granted highest =
        replies(count, Reply.Granted.class)
            .max(Comparator.comparingLong(Reply.Granted::sequence))
            .orElseThrow();
    if (count.of(highest::equals) >= quorum) {
      return completedFuture(highest);
    }
    return confirm(new Command(Verb.RAISE, claim, highest.sequence()), deadline)
        .thenCompose(found ->
            found == Found.HELD
                ? completedFuture(highest)
                : failedFuture(
                    new IOException("the grant expired before its token reached a quorum")));
  }

  /** Busy needs a quorum of nodes that may grant: with fewer, nobody could take the lock. */
  private Optional<Reply> refusal(Count count) {
    Stream<? extends Reply> refusals =
        count.of(RedlockStore::isVote) >= quorum
            ? replies(count, Reply.Busy.class).sorted(Comparator.comparing(Reply.Busy::retryAfter))
            : replies(count, Reply.Withheld.class)
                .sorted(Comparator.comparing(Reply.Withheld::retryAfter));
    return refusals.findFirst().map(Reply.class::cast);
  }

  /**
   * Gives back grants that found no quorum, also those that are still to arrive. A plain release
   * would not do: the claim may ask again, and a delayed release would then undo its real grant.
   */
  private void giveBack(Verb verb, Claim claim, List<CompletableFuture<Reply>> votes) {
    for (int i = 0; i < nodes.size(); i++) {
      Shard node = nodes.get(i);
      votes
          .get(i)
          .thenAccept(vote -> {
            if (vote instanceof Reply.Granted granted) {
              node.send(new Command(verb, claim, granted.sequence()), freshDeadline(), false);
            }
          });
    }
  }

  private CompletableFuture<Reply> confirm(Command command, long deadline) {
    return new Ballot(
            broadcast(command, deadline), count -> count.of(Found.HELD) >= quorum || isGone(count))
        .result.thenCompose(count -> {
          if (count.of(Found.HELD) >= quorum) {
            return completedFuture(Found.HELD);
          }
          return isGone(count)
              ? completedFuture(Found.NOT_HELD)
              : failedFuture(count.noQuorum(quorum));
        });
  }

  /** Goes to every node, since one that seemed to fail may have granted. */
  private CompletableFuture<Reply> release(Request request) {
    tickets.remove(request.claim().id());
    return new Ballot(
            broadcast(Command.of(request, 0), request.deadline()),
            count -> count.replies().size() >= quorum)
        .result.thenCompose(count ->
            count.replies().size() >= quorum
                ? completedFuture(Found.of(!isGone(count)))
                : failedFuture(count.noQuorum(quorum)));
  }

  private boolean isGone(Count count) {
    return count.of(Found.NOT_HELD) > nodes.size() - quorum;
  }

  private List<CompletableFuture<Reply>> broadcast(Command command, long deadline) {
    return nodes.stream().map(node -> node.send(command, deadline, false)).toList();
  }

  /** From the nodes' clocks, so that a client with a slow clock cannot jump the queue. */
  private long newTicket() {
    return nodes.stream().mapToLong(node -> node.serverTime().orElse(0)).max().orElseThrow();
  }

  private long freshDeadline() {
    return context.scheduler().now() + context.timeout().toNanos();
  }

  private static boolean isVote(Reply reply) {
    return !(reply instanceof Reply.Withheld);
  }

  private static <T extends Reply> Stream<T> replies(Count count, Class<T> kind) {
    return count.replies().stream().filter(kind::isInstance).map(kind::cast);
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
