package dev.locktrial.trial.fault;

import dev.locktrial.Hazard;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.stage.Holder;
import dev.locktrial.trial.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a script acts on the record, and makes its random choices. */
public record Blow(
    String kind, Set<Hazard> hazards, Stage stage, Random random, Consumer<String> progress) {

  /** Sets off an effect that returns only once it has taken hold. */
  void hit(String target, Runnable effect) {
    hit(target, (String) null, effect);
  }

  /** The same, aimed at a parked holder. The checkers confirm that its hold was open. */
  void hit(String target, Holder holder, Runnable effect) {
    hit(target, holder.hold(), effect);
  }

  private void hit(String target, @Nullable String hold, Runnable effect) {
    stage.record(
        new Event.Fault(
            System.nanoTime(), Event.TRIAL, kind, new TreeSet<>(hazards), target, hold));
    effect.run();
    stage.record(new Event.Struck(System.nanoTime(), Event.TRIAL));
  }

  void heal(Runnable cure) {
    stage.record(new Event.Healing(System.nanoTime(), Event.TRIAL));
    cure.run();
  }

  /** Says that the subject turned out to have no such part to break. */
  void doesNotApply(String reason) {
    stage.record(new Event.NotApplicable(System.nanoTime(), Event.TRIAL, reason));
  }

  /** A preparatory step, recorded under its own name so that it is timed on its own. */
  Blow named(String step) {
    return new Blow(step, hazards, stage, random, progress);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Lets a random time pass. Only unscripted faults do, whose moment is meant to be chance. */
  void linger(Duration least, Duration most) throws InterruptedException {
    Thread.sleep(random.nextLong(least.toMillis(), most.toMillis()));
  }
}
