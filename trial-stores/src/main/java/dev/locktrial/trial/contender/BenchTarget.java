package dev.locktrial.trial.contender;

import static java.util.stream.Collectors.joining;

import dev.locktrial.LockService;
import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.List;

/**
 * The servers that contenders are timed on.
 *
 * @param prefix a word that is unique to this run, and is part of everything that the run stores
 */
public record BenchTarget(LockUrl url, String prefix, TrialKind lockKind) {
  /** A builder with this target's options, which the text of a {@link LockUrl} leaves out. */
  public LockService.Builder service(String lockUrl) {
    LockService.Builder builder = LockService.builder(lockUrl);
    url.options().forEach(builder::option);
    return builder;
  }

  /** The same store, reached at other addresses. */
  public BenchTarget via(List<Address> addresses) {
    String hosts = addresses.stream().map(Address::toString).collect(joining(","));
    return new BenchTarget(
        new LockUrl(url.scheme() + "://" + hosts + "/" + url.path(), url.options()),
        prefix,
        lockKind);
  }
}
