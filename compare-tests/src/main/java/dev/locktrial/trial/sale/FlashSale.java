package dev.locktrial.trial.sale;

import dev.locktrial.testkit.ChildProcess;
import dev.locktrial.testkit.Route;
import dev.locktrial.trial.fault.Faults;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Sends the buyers to a stack, strikes on the way, and audits what is left. */
public final class FlashSale {
  public static final String PRODUCT = "phone";

  private static final String WARM_UP = "warm-up";

  private final SalePlan plan;
  private final Stack stack;
  private final Consumer<String> progress;

  private FlashSale(SalePlan plan, Stack stack, Consumer<String> progress) {
    this.plan = plan;
    this.stack = stack;
    this.progress = progress;
  }

  public static Audit run(SalePlan plan, Stack stack, Consumer<String> progress)
      throws InterruptedException {
    return new FlashSale(plan, stack, progress).run();
  }

  private Audit run() throws InterruptedException {
    stack.restock(WARM_UP, (long) plan.warmUp() * plan.buyers());
    try (Buyers buyers = buyersOf(WARM_UP)) {
      buyers.send(plan.warmUp() * plan.buyers()).join();
    }
    progress.accept(
        "Selling "
            + plan.stock()
            + " units to "
            + plan.buyers()
            + " buyers x "
            + plan.rounds()
            + " rounds.");
    try (Buyers buyers = buyersOf(PRODUCT)) {
      long began = System.nanoTime();
      if (plan.fault() == SaleFault.NONE) {
        buyers.send(plan.requests()).join();
      } else {
        sellThroughFault(buyers);
      }
      return Audit.of(
          plan,
          stack.shopNames(),
          buyers.replies(),
          began,
          stack.remaining(PRODUCT),
          stack.startUp());
    }
  }

  private Buyers buyersOf(String product) {
    return new Buyers(
        stack.address(), product, plan.buyers(), Faults.patience(plan.term()).plusSeconds(10));
  }

  /** With nothing in flight, the first reply that is held back is that of a read under the lock. */
  private void sellThroughFault(Buyers buyers) throws InterruptedException {
    int before = Math.min(plan.stock(), plan.requests()) / 3;
    buyers.send(before).join();
    Route stock = stack.victimsStock();
    stock.holdReplies();
    // One at a time, or the others could sell everything before this shop has its turn.
    int sent = before;
    List<CompletableFuture<Void>> requests = new ArrayList<>();
    while (!stock.isHoldingBytes()) {
      if (sent++ == plan.requests()) {
        throw new SaleException("The fault missed: no request reached " + stack.victim().name);
      }
      CompletableFuture<Void> one = buyers.send(1);
      requests.add(one);
      stack.victim().await("read the stock", () -> one.isDone() || stock.isHoldingBytes());
    }
    progress.accept(
        plan.fault().label()
            + ": "
            + stack.victim().name
            + " has read the stock, and has yet to write.");
    ChildProcess victim = stack.victim().process;
    int settled = buyers.settled();
    switch (plan.fault()) {
      case HOLDER_CRASH -> victim.kill();
      case HOLDER_PAUSE -> victim.pause();
      case FAILOVER, NONE -> {}
    }
    CompletableFuture<Void> rest = buyers.send(plan.requests() - sent);
    requests.add(rest);
    if (plan.fault() == SaleFault.FAILOVER) {
      stack.lockServers().failOver();
    } else if (plan.fault() == SaleFault.HOLDER_PAUSE) {
      long until = System.nanoTime() + plan.term().plusSeconds(5).toNanos();
      stack
          .victim()
          .await("be overtaken", () -> buyers.settled() > settled || System.nanoTime() - until > 0);
      victim.resume();
    }
    stock.heal();
    requests.forEach(CompletableFuture::join);
  }
}
