package dev.locktrial.trial.bench;

import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.trial.contender.BenchStore;
import dev.locktrial.trial.contender.BenchTarget;
import dev.locktrial.trial.support.Closer;
import dev.locktrial.url.Address;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The servers of one store, and the proxies that delay and count the traffic to them. */
final class ProxiedTarget {
  private final String label;
  private final BenchTarget direct;
  private final List<FaultProxy> proxies;
  private final boolean delayed;

  /** The proxies are added to the closer. */
  ProxiedTarget(
      BenchStore store, String label, BenchTarget direct, Duration roundTrip, Closer closer) {
    this.label = label;
    this.direct = direct;
    this.delayed = !roundTrip.isZero() && !store.schemes().isEmpty();
    List<Address> servers = store.proxiable(direct.url());
    if (delayed && servers.isEmpty()) {
      throw new IllegalArgumentException(
          "--rtt cannot delay %s: a proxy cannot stand in for servers that are found by discovery or verified by TLS"
              .formatted(direct.url()));
    }
    this.proxies =
        servers.stream().map(server -> closer.add(FaultProxy.to(server, roundTrip))).toList();
  }

  String label() {
    return label;
  }

  BenchTarget timedTarget() {
    return delayed ? viaProxies() : direct;
  }

  @Nullable BenchTarget countedTarget() {
    return proxies.isEmpty() ? null : viaProxies();
  }

  long sends() {
    return proxies.stream().mapToLong(FaultProxy::sends).sum();
  }

  private BenchTarget viaProxies() {
    return direct.via(proxies.stream().map(FaultProxy::address).toList());
  }
}
