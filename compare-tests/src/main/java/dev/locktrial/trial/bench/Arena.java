package dev.locktrial.trial.bench;

import dev.locktrial.testkit.FaultProxy;
import dev.locktrial.url.Address;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A store that is ready for a run, and the proxies that delay and count its traffic. */
final class Arena {
  private final String label;
  private final Venue direct;
  private final List<FaultProxy> proxies;
  private final boolean delayed;

  /** Whatever it sets up, the closer takes down. */
  Arena(String label, Venue direct, Duration roundTrip, Closer closer) {
    this.label = label;
    this.direct = direct;
    this.delayed = !roundTrip.isZero() && !direct.kind().schemes().isEmpty();
    List<Address> servers = direct.kind().proxiable(direct.url());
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

  Venue timedVenue() {
    return delayed ? viaProxies() : direct;
  }

  @Nullable Venue countedVenue() {
    return proxies.isEmpty() ? null : viaProxies();
  }

  long sends() {
    return proxies.stream().mapToLong(FaultProxy::sends).sum();
  }

  private Venue viaProxies() {
    return direct.via(proxies.stream().map(FaultProxy::address).toList());
  }
}
