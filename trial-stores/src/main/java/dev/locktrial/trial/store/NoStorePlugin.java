package dev.locktrial.trial.store;

import dev.locktrial.trial.subject.Servers;
import dev.locktrial.trial.subject.StorePlugin;
import dev.locktrial.trial.subject.Subject;
import dev.locktrial.trial.subject.TrialLock;
import dev.locktrial.trial.subject.TrialLock.Held;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** The subjects that need no servers: no lock at all, and a monitor in each process. */
public final class NoStorePlugin implements StorePlugin {
  @Override
  public List<Subject> subjects() {
    TrialLock noLock = (_, _, work) -> work.accept(Held.SILENT);
    return List.of(
        new Subject("none", Subject.Group.NO_LOCK, true, Servers.NONE, (_, _) -> noLock),
        Subject.tutorial("synchronized", Servers.NONE, (_, _) -> new Monitor()));
  }

  /** Excludes only the threads of one process, and waits without limit. */
  private static final class Monitor implements TrialLock {
    @Override
    public synchronized void tryWithLock(String name, Duration wait, Consumer<Held> work) {
      work.accept(Held.SILENT);
    }
  }
}
