package dev.locktrial.engine;

import dev.locktrial.LockException;
import dev.locktrial.LockInterruptedException;
import dev.locktrial.encoding.ServiceIds;
import dev.locktrial.engine.runtime.SystemScheduler;
import dev.locktrial.inspect.Claimant;
import dev.locktrial.inspect.Finding;
import dev.locktrial.inspect.Inspector;
import dev.locktrial.spi.Backend;
import dev.locktrial.spi.StoreContext;
import dev.locktrial.support.Failures;
import dev.locktrial.support.Threads;
import dev.locktrial.url.LockUrl;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The one {@link Inspector}: it lends a backend a context for the length of each call. */
public final class Inspection implements Inspector {
  private interface Question<T> {
    T ask(StoreContext context) throws Exception;
  }

  private final LockUrl url;
  private final Backend backend;
  private final Duration term;

  /** Does the work of {@link Inspector#of}. */
  public Inspection(String url, Map<String, String> options) {
    this.url = new LockUrl(url, options);
    this.backend = Backends.serving(this.url);
    this.term = Backends.termOf(this.url);
  }

  @Override
  public List<Claimant> holders() {
    return byLock(ask(context -> backend.claimants(context, Optional.empty())));
  }

  @Override
  public List<Claimant> holders(String name) {
    Optional<String> checked = Optional.of(LockName.of(name).text());
    return byLock(
        ask(context -> backend.claimants(context, checked)).stream()
            .map(found -> found.named(name))
            .toList());
  }

  @Override
  public List<Finding> diagnose() {
    return ask(backend::diagnose).stream().sorted(Comparator.comparing(Finding::level)).toList();
  }

  /** The sort is stable, so waiters stay in the store's order. */
  private static List<Claimant> byLock(List<Claimant> claimants) {
    return claimants.stream()
        .sorted(Comparator.comparing(Claimant::lock).thenComparing(found -> !found.holds()))
        .toList();
  }

  private <T> T ask(Question<T> question) {
    Threads threads = new Threads();
    SystemScheduler scheduler = new SystemScheduler(threads);
    try {
      return question.ask(
          new StoreContext(url, ServiceIds.next(), term, new ClaimDirectory(), scheduler, threads));
    } catch (IllegalArgumentException | UnsupportedOperationException | LockException e) {
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LockInterruptedException("Interrupted while reading " + url, e);
    } catch (Exception e) {
      throw Failures.cannotConnect(url, e);
    } finally {
      scheduler.stop();
    }
  }
}
