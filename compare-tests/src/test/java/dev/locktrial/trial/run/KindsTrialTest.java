package dev.locktrial.trial.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.DistributedLock;
import dev.locktrial.DistributedReadWriteLock;
import dev.locktrial.Guarantees;
import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.trial.check.Verdict;
import dev.locktrial.trial.fault.Fault;
import dev.locktrial.trial.fault.KindScripts;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.report.result.CellResult;
import dev.locktrial.trial.subject.Catalogue;
import dev.locktrial.trial.subject.Deployment;
import dev.locktrial.trial.subject.Servers;
import dev.locktrial.trial.subject.Subject;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.trial.subject.TrialLock;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each kind across processes, and a broken lock for each checker to catch. */
@Tag("servers")
class KindsTrialTest {
  @TempDir Path folder;

  /** A service with one slip in each kind. */
  public static final class Sloppy implements TrialLock {
    private record Apart(DistributedLock read, DistributedLock write)
        implements DistributedReadWriteLock {}

    private LockService sound;

    @Override
    public Servers servers() {
      return Servers.REDIS;
    }

    @Override
    public void connect(String url, Duration term) {
      sound = LockService.builder(url).lease(term).option("sitOut", "0s").build();
    }

    @Override
    public void tryWithLock(String name, Duration wait, Consumer<Held> work) {}

    @Override
    public Optional<Guarantees> guarantees() {
      return Optional.of(sound.guarantees());
    }

    @Override
    public Optional<LockService> service() {
      return Optional.of(
          (LockService)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {LockService.class},
                  (proxy, method, given) ->
                      given == null
                          ? method.invoke(sound)
                          : slip(method.getName(), (String) given[0], given[given.length - 1])));
    }

    private Object slip(String kind, String name, Object count) {
      return switch (kind) {
        case "fairMutex" -> polling(sound.mutex(name));
        case "readWriteLock" -> new Apart(sound.readWriteLock(name).read(), sound.mutex(name));
        case "semaphore" -> sound.semaphore(name, (int) count + 1);
        default -> sound.latch(name, (int) count - 1);
      };
    }

    /** It never queues, so a holder that asks again at once passes those who are asleep. */
    private static Object polling(DistributedLock lock) {
      return Proxy.newProxyInstance(
          Sloppy.class.getClassLoader(),
          new Class<?>[] {DistributedLock.class},
          (_, _, _) -> {
            Optional<Lease> lease = lock.tryAcquire(Duration.ZERO);
            while (lease.isEmpty()) {
              Thread.sleep(5);
              lease = lock.tryAcquire(Duration.ZERO);
            }
            return lease;
          });
    }

    @Override
    public void close() {
      sound.close();
    }
  }

  @Test
  void eachCheckerCatchesItsBrokenLock() throws Exception {
    Subject sloppy = Catalogue.load().subject(Sloppy.class.getName());
    Map<TrialKind, String> promises =
        Map.of(
            TrialKind.FAIR, "first come, first served",
            TrialKind.READ_WRITE, "one valid holder at a time",
            TrialKind.SEMAPHORE, "one valid holder at a time",
            TrialKind.LATCH, "a latch that opens only at its last arrival");

    for (Map.Entry<TrialKind, String> promise : promises.entrySet()) {
      List<CellResult> cells =
          run(List.of(sloppy), KindScripts.FAULTS.subList(0, 1), promise.getKey());

      assertThat(cells.get(0).judgement().brokenGuarantees())
          .as(cells.get(0).finding())
          .containsExactly(promise.getValue());
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MUTEX")
  @Execution(ExecutionMode.CONCURRENT)
  void eachKindSurvivesACrashOnPostgres(TrialKind kind) throws Exception {
    assertSurvives(List.of(TrialTest.subject("postgres")), KindScripts.FAULTS.subList(1, 2), kind);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MUTEX")
  void eachKindSurvivesACrashAndAPauseOnEveryBackendThatHasIt(TrialKind kind) throws Exception {
    assertSurvives(Catalogue.load().backends(), KindScripts.FAULTS, kind);
  }

  private void assertSurvives(List<Subject> subjects, List<Fault> faults, TrialKind kind)
      throws Exception {
    for (CellResult cell : run(subjects, faults, kind)) {
      assertThat(cell.judgement().verdict())
          .as("%s", cell.judgement())
          .isEqualTo(expected(cell, kind));
      assertThat(cell.judgement().validOverlaps()).isZero();
      assertThat(cell.judgement().brokenGuarantees()).isEmpty();
    }
  }

  private static Verdict expected(CellResult cell, TrialKind kind) {
    boolean offered =
        switch (cell.subject()) {
          case "redlock" -> kind == TrialKind.MULTI || kind == TrialKind.READ_WRITE;
          case "postgres-advisory" -> kind == TrialKind.MULTI;
          default -> true;
        };
    if (!offered) {
      return Verdict.NOT_APPLICABLE;
    }
    if (!cell.fault().equals("holder-pause") || kind == TrialKind.LATCH) {
      return Verdict.SAFE;
    }
    // A paused holder is told when it wakes, but no fence can count a semaphore's holders.
    return kind == TrialKind.SEMAPHORE ? Verdict.UNSAFE : Verdict.SAFE_WITH_FENCING;
  }

  private List<CellResult> run(List<Subject> subjects, List<Fault> faults, TrialKind kind)
      throws Exception {
    List<Cell> cells = Cell.matrix(subjects, faults, kind, Deployment.USUAL);
    return new Trial(
            Catalogue.load(),
            cells,
            new ResultsFolder(folder.resolve(kind.label())),
            1,
            System.out::println)
        .run(Trial.defaultParallelism())
        .cells();
  }
}
