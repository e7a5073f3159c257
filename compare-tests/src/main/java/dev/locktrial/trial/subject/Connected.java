package dev.locktrial.trial.subject;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A lock on trial whose state is one client, made on connecting. */
abstract class Connected<C extends AutoCloseable> implements TrialLock {
  private final Servers servers;
  private @Nullable C client;

  Connected(Servers servers) {
    this.servers = servers;
  }

  abstract C open(String url, Duration term) throws Exception;

  final C client() {
    return Objects.requireNonNull(client, "not connected");
  }

  @Override
  public final Servers servers() {
    return servers;
  }

  @Override
  public final void connect(String url, Duration term) throws Exception {
    client = open(url, term);
  }

  @Override
  public final void close() throws Exception {
    client().close();
  }
}
