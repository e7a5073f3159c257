package dev.locktrial.trial.bench;

import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.trial.contender.BenchTarget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The servers of one store, and the proxies that delay and count the traffic to them. */
record ProxiedTarget(String label, BenchTarget direct, List<FaultProxy> proxies, boolean delayed) {
  ProxiedTarget {
    if (delayed && proxies.isEmpty()) {
      throw new IllegalArgumentException(
          "--rtt cannot delay %s: a proxy cannot stand in for servers that are found by discovery or verified by TLS"
              .formatted(direct.url()));
    }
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
