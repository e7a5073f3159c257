package dev.locktrial.spring;

import dev.locktrial.LockService;

/** A bean of this type can change each service that the properties declare, before it connects. */
@FunctionalInterface
public interface LockServiceCustomizer {
  /** The service is {@code default}, or its name under {@code locktrial.services}. */
  void customize(String service, LockService.Builder builder);
}
