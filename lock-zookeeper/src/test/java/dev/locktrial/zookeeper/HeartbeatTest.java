package dev.locktrial.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The proof of a session's life, on a fake clock. Times are in milliseconds. */
class HeartbeatTest {
  private static final Duration TIMEOUT = Duration.ofMillis(1600);
  private static final long TERM = Heartbeat.term(TIMEOUT).toMillis();

  private final Clock clock = new Clock();
  private final List<CompletableFuture<Boolean>> unanswered = new ArrayList<>();
  private boolean leaderAnswers = true;
  private boolean activitySincePing;
  private final Heartbeat heartbeat = new Heartbeat(clock, this::sync);

  @Test
  void nothingIsCoveredUntilAWriteCommits() {
    heartbeat.connected(clock.now(), TIMEOUT);
    clock.advance(5000);

    assertThat(heartbeat.covers(clock.now())).isFalse();
    commit();
    assertThat(heartbeat.covers(clock.now())).isTrue();
  }

  @Test
  void aHealthySessionNeverKeepsARequestWaiting() {
    heartbeat.connected(clock.now(), TIMEOUT);

    for (int millis = 0; millis < 5000; millis++) {
      assertThat(heartbeat.readyToCover(clock.now())).isCompleted();
      clock.advance(1);
    }
  }

  @Test
  void aWriteJustAfterASilenceProvesNothingUntilAPingMustHavePassed() {
    heartbeat.connected(clock.now(), TIMEOUT);
    leaderAnswers = false;
    clock.advance(1500);
    heal();
    long sentAt = clock.now();

    commit();
    CompletableFuture<Boolean> ready = heartbeat.readyToCover(sentAt);
    clock.advance(TIMEOUT.toMillis() / 4);

    assertThat(heartbeat.covers(sentAt)).isFalse();
    assertThat(ready).isNotDone();
    clock.advance(70);
    assertThat(ready).isCompleted();
  }

  @Test
  void aNewConnectionEndsTheWaitAndTheSessionsEndFailsIt() {
    leaderAnswers = false;
    CompletableFuture<Boolean> early = heartbeat.readyToCover(clock.now());
    assertThat(early).isNotDone();
    heartbeat.connected(clock.now(), TIMEOUT);
    assertThat(early).isCompleted();

    clock.advance(1000);
    CompletableFuture<Boolean> late = heartbeat.readyToCover(clock.now());
    heartbeat.stop();

    assertThat(late).isCompletedExceptionally();
  }

  /**
   * The client's link to its follower stalls. The leader hears of activity only when it pings,
   * which is as seldom as ZooKeeper allows.
   */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void noCoveredTermOutlastsTheSessionThroughRandomStalls(long seed) {
    Random random = new Random(seed);
    long pingInterval = TIMEOUT.toMillis() / 4;
    long leaderHeard = 0;
    long pingDue = random.nextLong(pingInterval);
    long stallEnds = 0;
    int covered = 0;
    heartbeat.connected(clock.now(), TIMEOUT);

    for (long now = 0; now < 200_000; now++, clock.advance(1)) {
      if (leaderAnswers && random.nextInt(1500) == 0) {
        leaderAnswers = false;
        stallEnds = now + random.nextInt(1100);
      } else if (!leaderAnswers && now >= stallEnds) {
        heal();
      }
      if (now >= pingDue) {
        pingDue += pingInterval;
        if (activitySincePing) {
          leaderHeard = now;
          activitySincePing = false;
        }
      }
      if (leaderAnswers) {
        commit();
      }
      if (heartbeat.covers(clock.now())) {
        covered++;
        assertThat(now + TERM).isLessThanOrEqualTo(leaderHeard + TIMEOUT.toMillis());
      }
    }
    assertThat(covered).isGreaterThan(100_000);
  }

  private CompletableFuture<Boolean> sync() {
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    unanswered.add(answer);
    if (leaderAnswers) {
      heal();
    }
    return answer;
  }

  private void heal() {
    leaderAnswers = true;
    List<CompletableFuture<Boolean>> answers = List.copyOf(unanswered);
    unanswered.clear();
    activitySincePing |= !answers.isEmpty();
    answers.forEach(answer -> answer.complete(true));
  }

  private void commit() {
    heartbeat.committed(heartbeat.relayed());
  }

  private static final class Clock implements Scheduler {
    private record Task(long time, Runnable action) {}

    private final Queue<Task> tasks = new PriorityQueue<>(Comparator.comparingLong(Task::time));
    private long now;

    @Override
    public long now() {
      return now;
    }

    @Override
    public Timer at(long time, Runnable action) {
      Task task = new Task(time, action);
      tasks.add(task);
      return () -> tasks.remove(task);
    }

    void advance(long millis) {
      long end = now + TimeUnit.MILLISECONDS.toNanos(millis);
      while (!tasks.isEmpty() && tasks.peek().time <= end) {
        Task next = tasks.remove();
        now = Math.max(now, next.time);
        next.action.run();
      }
      now = end;
    }
  }
}
