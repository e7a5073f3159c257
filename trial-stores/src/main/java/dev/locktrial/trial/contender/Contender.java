package dev.locktrial.trial.contender;

import dev.locktrial.trial.subject.TrialKind;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A lock to time.
 *
 * @param suits whether it is timed on a workload
 */
public record Contender(
    String name, Role role, Set<TrialKind> kinds, Predicate<Workload> suits, Opener opener) {
  private static final Set<TrialKind> MUTEX = Set.of(TrialKind.MUTEX);

  public interface Opener {
    Client open(BenchTarget target) throws Exception;
  }

  public static Contender peer(String name, Opener opener) {
    return new Contender(name, Role.PEER, MUTEX, _ -> true, opener);
  }

  /** A lock of one command. It can wait only by polling, so it is not timed under contention. */
  public static Contender bare(String name, Opener opener) {
    return new Contender(name, Role.REFERENCE, MUTEX, workload -> !workload.contends(), opener);
  }

  public Contender inKinds(TrialKind... others) {
    return new Contender(name, role, Set.of(others), suits, opener);
  }
}
