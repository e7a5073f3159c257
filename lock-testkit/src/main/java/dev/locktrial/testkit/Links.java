package dev.locktrial.testkit;

import java.util.List;

/** Several links that break and heal as one. */
record Links(List<? extends WatchedLink> parts) implements WatchedLink {
  static final Links NONE = new Links(List.of());

  @Override
  public void blackHole() {
    parts.forEach(Link::blackHole);
  }

  @Override
  public void holdReplies() {
    parts.forEach(Link::holdReplies);
  }

  @Override
  public void cut() {
    parts.forEach(Link::cut);
  }

  @Override
  public void heal() {
    parts.forEach(Link::heal);
  }

  @Override
  public boolean isBroken() {
    return parts.stream().anyMatch(WatchedLink::isBroken);
  }

  @Override
  public boolean isHoldingBytes() {
    if (parts.isEmpty()) {
      throw new IllegalStateException("This cluster has no such link, so it can keep nothing back");
    }
    return parts.stream().anyMatch(WatchedLink::isHoldingBytes);
  }
}
