package dev.locktrial.trial.fault;

import dev.locktrial.Hazard;
import dev.locktrial.trial.driver.ParkedHolder;
import dev.locktrial.trial.driver.RunningCell;
import dev.locktrial.trial.history.Event;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a script uses to inject and record a fault, and to make random choices. */
public record FaultContext(
    String kind,
    Set<Hazard> hazards,
    RunningCell running,
    Random random,
    Consumer<String> progress) {

  /** Runs and records an effect, which must return only once the fault is in force. */
  void inject(String target, Runnable effect) {
    inject(target, (String) null, effect);
  }

  /** The same, aimed at a parked holder. The checkers confirm that its hold was open. */
  void inject(String target, ParkedHolder holder, Runnable effect) {
    inject(target, holder.hold(), effect);
  }

  private void inject(String target, @Nullable String hold, Runnable effect) {
    running.record(
        new Event.Fault(
            System.nanoTime(), Event.TRIAL, kind, new TreeSet<>(hazards), target, hold));
    effect.run();
    running.record(new Event.Struck(System.nanoTime(), Event.TRIAL));
  }

  /** Injects a fault for 0.1 to 1.5 terms, so that a lease sometimes survives and sometimes not. */
  void injectForAboutATerm(String target, Runnable effect, Runnable repair)
      throws InterruptedException {
    inject(target, effect);
    sleepAboutATerm();
    heal(repair);
  }

  void heal(Runnable repair) {
    running.record(new Event.Healing(System.nanoTime(), Event.TRIAL));
    repair.run();
  }

  /** Says that the subject turned out to have no such part to break. */
  void doesNotApply(String reason) {
    running.record(new Event.NotApplicable(System.nanoTime(), Event.TRIAL, reason));
  }

  /** A context that records under another name, for a preparatory step that is timed separately. */
  FaultContext named(String step) {
    return new FaultContext(step, hazards, running, random, progress);
  }

  /** Parks the next holder of a random worker. */
  ParkedHolder parkAny() throws InterruptedException {
    return running.park(pick(running.workers()));
  }

  void sleepAboutATerm() throws InterruptedException {
    Duration tenth = running.term().dividedBy(10);
    sleepBetween(tenth, tenth.multipliedBy(15));
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Sleeps for a random time. Only the soak does this: scripted faults wait for conditions. */
  void sleepBetween(Duration least, Duration most) throws InterruptedException {
    Thread.sleep(random.nextLong(least.toMillis(), most.toMillis()));
  }
}
