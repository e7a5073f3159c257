package dev.locktrial.testkit.proxy;

import java.util.List;

/** Several links that break and heal as one. */
public class LinkGroup implements SwitchableLink {
  private final List<? extends SwitchableLink> parts;

  public LinkGroup(List<? extends SwitchableLink> parts) {
    this.parts = parts;
  }

  @Override
  public void setState(State state) {
    parts.forEach(part -> part.setState(state));
  }

  @Override
  public boolean isBroken() {
    return parts.stream().anyMatch(SwitchableLink::isBroken);
  }

  @Override
  public boolean isHoldingBytes() {
    if (parts.isEmpty()) {
      throw new IllegalStateException("This cluster has no such link, so it can keep nothing back");
    }
    return parts.stream().anyMatch(SwitchableLink::isHoldingBytes);
  }
}
