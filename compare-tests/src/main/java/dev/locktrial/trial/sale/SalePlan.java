package dev.locktrial.trial.sale;

import dev.locktrial.trial.subject.Subject;
import java.time.Duration;

/**
 * One sale.
 *
 * @param warmUp rounds that are bought of another product first
 * @param fenced whether the stock is guarded, if the lock gives tokens
 */
public record SalePlan(
    Subject lock,
    int instances,
    int stock,
    int buyers,
    int rounds,
    int warmUp,
    SaleFault fault,
    boolean fenced,
    boolean stockInPostgres,
    Duration term) {
  int requests() {
    return buyers * rounds;
  }
}
