package dev.locktrial.trial.bench;

import static java.util.stream.Collectors.joining;

import dev.locktrial.trial.subject.TrialKind;
import dev.locktrial.url.Address;
import dev.locktrial.url.LockUrl;
import java.util.List;

/**
 * The servers that contenders share.
 *
 * @param prefix a word unique to this run, which is part of everything that it stores
 */
record Venue(StoreKind kind, LockUrl url, String prefix, TrialKind lockKind) {
  /** The same store, reached at other addresses. */
  Venue via(List<Address> addresses) {
    String hosts = addresses.stream().map(Address::toString).collect(joining(","));
    return new Venue(
        kind,
        new LockUrl(url.scheme() + "://" + hosts + "/" + url.path(), url.options()),
        prefix,
        lockKind);
  }
}
