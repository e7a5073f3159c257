package dev.locktrial.trial.sale;

import dev.locktrial.testkit.ChildProcess;
import dev.locktrial.testkit.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Sends the buyers' requests, injects the fault on the way, and audits the stock that is left. */
public record FlashSale(SalePlan plan, SaleProcesses processes, Consumer<String> progress) {
  public static final String PRODUCT = "phone";

  private static final String WARM_UP = "warm-up";

  public Audit run() throws InterruptedException {
    processes.restock(WARM_UP, (long) plan.warmUp() * plan.buyers());
    try (Buyers buyers = buyersOf(WARM_UP)) {
      buyers.send(plan.warmUp() * plan.buyers()).join();
    }
    progress.accept(
        "Selling %s units to %s buyers x %s rounds."
            .formatted(plan.stock(), plan.buyers(), plan.rounds()));
    try (Buyers buyers = buyersOf(PRODUCT)) {
      long began = System.nanoTime();
      if (plan.fault() == SaleFault.NONE) {
        buyers.send(plan.requests()).join();
      } else {
        sellThroughFault(buyers);
      }
      return Audit.of(
          plan,
          processes.shopNames(),
          buyers.replies(),
          began,
          processes.remaining(PRODUCT),
          processes.startUp());
    }
  }

  private Buyers buyersOf(String product) {
    return new Buyers(
        processes.address(), product, plan.buyers(), plan.term().multipliedBy(2).plusSeconds(20));
  }

  /**
   * Injects the fault between one shop's read and its write. The replies from that shop's stock are
   * held back while no request is in flight, so the first one held answers a read under the lock.
   */
  private void sellThroughFault(Buyers buyers) throws InterruptedException {
    int before = Math.min(plan.stock(), plan.requests()) / 3;
    buyers.send(before).join();
    Route stock = processes.victimsStock();
    stock.holdReplies();
    // One at a time, or the others could sell everything before this shop has its turn.
    int sent = before;
    List<CompletableFuture<Void>> requests = new ArrayList<>();
    while (!stock.isHoldingBytes()) {
      if (sent++ == plan.requests()) {
        throw new SaleException(
            "The fault missed: no request reached " + processes.victim().name());
      }
      CompletableFuture<Void> one = buyers.send(1);
      requests.add(one);
      processes.victim().await("read the stock", () -> one.isDone() || stock.isHoldingBytes());
    }
    progress.accept(
        "%s: %s has read the stock, and has yet to write."
            .formatted(plan.fault().label(), processes.victim().name()));
    ChildProcess victim = processes.victim().process();
    int settled = buyers.settled();
    switch (plan.fault()) {
      case HOLDER_CRASH -> victim.kill();
      case HOLDER_PAUSE -> victim.pause();
      case FAILOVER, NONE -> {}
    }
    CompletableFuture<Void> rest = buyers.send(plan.requests() - sent);
    requests.add(rest);
    if (plan.fault() == SaleFault.FAILOVER) {
      processes.lockServers().failOver();
    } else if (plan.fault() == SaleFault.HOLDER_PAUSE) {
      long until = System.nanoTime() + plan.term().plusSeconds(5).toNanos();
      processes
          .victim()
          .await("be overtaken", () -> buyers.settled() > settled || System.nanoTime() - until > 0);
      victim.resume();
    }
    stock.heal();
    requests.forEach(CompletableFuture::join);
  }
}
