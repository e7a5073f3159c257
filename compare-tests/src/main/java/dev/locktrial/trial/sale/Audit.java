package dev.locktrial.trial.sale;

import dev.locktrial.cli.text.TextLayout;
import dev.locktrial.trial.subject.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.HdrHistogram.Histogram;

/**
 * What the buyers were told, set against what is left. It is saved as {@code sale.json}.
 *
 * @param soldTwice sales of a unit that another buyer was sold too
 * @param oversold sales minus the fall in stock, but at least those that were sold twice
 * @param salesPerSecond from the first request to the last sale
 */
public record Audit(
    int format,
    String lock,
    String fault,
    boolean fenced,
    int stock,
    int requests,
    long sold,
    long remaining,
    long oversold,
    long soldTwice,
    long soldOut,
    long unanswered,
    long retries,
    List<Instance> instances,
    Latency latencyMillis,
    long salesPerSecond,
    long readyMillis) {
  public static final String FILE = "sale.json";

  /** The requests that one shop settled, and how many of them were sales. */
  public record Instance(String name, long requests, long sold) {}

  /** From a request's first attempt to its answer. */
  public record Latency(double p50, double p99, double max) {}

  static Audit of(
      SalePlan plan,
      List<String> shops,
      List<Reply> replies,
      long began,
      long remaining,
      Duration startUp) {
    List<Reply> sales =
        replies.stream().filter(reply -> reply.ending() == Reply.Ending.BOUGHT).toList();
    long twice = sales.size() - sales.stream().mapToLong(Reply::unit).distinct().count();
    long selling = sales.stream().mapToLong(sale -> sale.endedAt() - began).max().orElse(1);
    Histogram micros = new Histogram(3);
    replies.forEach(reply -> micros.recordValue((reply.endedAt() - reply.beganAt()) / 1000));
    return new Audit(
        1,
        plan.lock().name(),
        plan.fault().label(),
        plan.fenced() && plan.lock().group() == Subject.Group.BACKEND,
        plan.stock(),
        replies.size(),
        sales.size(),
        remaining,
        Math.max(twice, sales.size() - (plan.stock() - remaining)),
        twice,
        count(replies, reply -> reply.ending() == Reply.Ending.SOLD_OUT),
        count(replies, reply -> reply.ending() == Reply.Ending.UNANSWERED),
        replies.stream().mapToLong(Reply::retries).sum(),
        shops.stream()
            .map(shop ->
                new Instance(
                    shop,
                    count(replies, reply -> reply.shop().equals(shop)),
                    count(sales, sale -> sale.shop().equals(shop))))
            .toList(),
        new Latency(
            micros.getValueAtPercentile(50) / 1e3,
            micros.getValueAtPercentile(99) / 1e3,
            micros.getMaxValue() / 1e3),
        Math.round(sales.size() * 1e9 / selling),
        startUp.toMillis());
  }

  public String text() {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("instance", "requests", "sold")));
    instances.forEach(shop ->
        rows.add(List.of(shop.name, Long.toString(shop.requests), Long.toString(shop.sold))));
    return String.format(
        Locale.ROOT,
        """

        %s, %s, fault %s: %s

        Stock %d, sold %d, remaining %d. Units sold twice: %d.
        Requests %d: sold out %d, unanswered %d, retries %d.

        %s
        Latency: p50 %.0f ms, p99 %.0f ms, max %.0f ms. Sales a second: %d.
        """,
        lock,
        fenced ? "fenced" : "not fenced",
        fault,
        oversold > 0 ? "OVERSOLD by " + oversold + "." : "nothing oversold.",
        stock,
        sold,
        remaining,
        soldTwice,
        requests,
        soldOut,
        unanswered,
        retries,
        TextLayout.align(rows, 2),
        latencyMillis.p50,
        latencyMillis.p99,
        latencyMillis.max,
        salesPerSecond);
  }

  private static long count(List<Reply> replies, Predicate<Reply> which) {
    return replies.stream().filter(which).count();
  }
}
