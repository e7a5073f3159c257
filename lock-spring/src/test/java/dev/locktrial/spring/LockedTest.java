package dev.locktrial.spring;

import static dev.locktrial.spring.Contexts.IN_MEMORY;
import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.inBackground;
import static dev.locktrial.testkit.contract.Locks.isFree;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.locktrial.DistributedLock;
import dev.locktrial.DistributedReadWriteLock;
import dev.locktrial.Lease;
import dev.locktrial.LeaseLostException;
import dev.locktrial.LockService;
import dev.locktrial.LockTimeoutException;
import dev.locktrial.testkit.contract.Locks;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class LockedTest {
  record Cart(String sku) {}

  static class Anonymous {}

  static class Shop {
    @Locked(key = "'sku:' + #sku", maxWait = "${shop.wait:100ms}")
    <T> T buy(String sku, Callable<T> work) throws Exception {
      return work.call();
    }

    @Locked(key = "'sku:' + #cart.sku")
    void checkOut(Cart cart) {}

    @Locked(key = "#key")
    void any(Object key) {}

    @Locked(key = "#skus", kind = LockKind.MULTI)
    <T> T bundle(List<String> skus, Supplier<T> work) {
      return work.get();
    }

    @Locked(key = "'prices'", kind = LockKind.READ)
    <T> T read(Supplier<T> work) {
      return work.get();
    }

    @Locked(key = "'prices'", kind = LockKind.WRITE)
    <T> T write(Supplier<T> work) {
      return work.get();
    }

    @Locked(key = "'till'", kind = LockKind.SEMAPHORE, permits = 2, lifetime = "300ms")
    void serve(Runnable work) {
      work.run();
    }

    @Locked(key = "'queue'", kind = LockKind.FAIR)
    <T> T queue(Supplier<T> work) {
      return work.get();
    }
  }

  interface Catalogue<T> {
    @Locked(key = "#p0")
    long edit(T page);
  }

  static class Pages implements Catalogue<String> {
    @Override
    public long edit(String page) {
      return CurrentLease.get().fencingToken(page);
    }
  }

  private static void withShop(ThrowingBiConsumer test) {
    IN_MEMORY
        .withBean(Shop.class)
        .run(context ->
            test.accept(context.getBean(Shop.class), context.getBean(LockService.class)));
  }

  private interface ThrowingBiConsumer {
    void accept(Shop shop, LockService locks) throws Exception;
  }

  @Test
  void theMethodRunsUnderTheLockThatItsKeyNamesAndCanReachItsLease() {
    withShop((shop, locks) -> {
      Lease lease =
          shop.buy(
              "phone",
              () -> {
                assertThat(isFree(locks, "sku:phone")).isFalse();
                assertThat(isFree(locks, "sku:tablet")).isTrue();
                assertThat(shop.buy("phone", CurrentLease::get)).isSameAs(CurrentLease.get());
                assertThat(shop.buy("tablet", CurrentLease::get)).isNotSameAs(CurrentLease.get());
                return CurrentLease.get();
              });

      assertThat(lease.fencingToken("sku:phone")).isPositive();
      assertThat(isFree(locks, "sku:phone")).isTrue();
      assertThatThrownBy(CurrentLease::get).hasMessageContaining("no @Locked method");
    });
  }

  @Test
  void aBusyLockKeepsTheMethodFromRunningAndAFailureReleases() {
    withShop((shop, locks) -> {
      try (Lease other = take(locks, "sku:phone")) {
        assertThatThrownBy(() -> shop.buy("phone", () -> fail("it ran")))
            .isInstanceOf(LockTimeoutException.class)
            .hasMessageContaining("100 ms");
      }
      assertThatThrownBy(() ->
              shop.buy(
                  "phone",
                  () -> {
                    throw new IOException("declined");
                  }))
          .isInstanceOf(IOException.class);
      assertThat(isFree(locks, "sku:phone")).isTrue();
    });
  }

  @Test
  void aKeyThatNamesNoOneLockIsAnErrorAndNeverASharedLock() {
    withShop((shop, locks) -> {
      assertThatThrownBy(() -> shop.buy(null, () -> fail("it ran")))
          .hasMessageContainingAll("Shop.buy", "is null");
      assertThatThrownBy(() -> shop.checkOut(new Cart(null))).hasMessageContaining("is null");
      assertThatThrownBy(() -> shop.checkOut(null)).hasMessageContaining("names no lock");
      assertThatThrownBy(() -> shop.any(null)).hasMessageContaining("is null");
      assertThatThrownBy(() -> shop.any(Optional.empty())).hasMessageContaining("is null");
      assertThatThrownBy(() -> shop.any("")).hasMessageContaining("lock name");
      assertThatThrownBy(() -> shop.any(new Anonymous())).hasMessageContaining("toString()");
      assertThatThrownBy(() -> shop.any(List.of("a", "b"))).hasMessageContaining("MULTI");
      assertThatThrownBy(() -> shop.bundle(Arrays.asList("a", null), () -> 1))
          .hasMessageContaining("is null");
    });
  }

  @Test
  void aKeysValueStaysText() {
    withShop((shop, locks) ->
        assertThat(shop.buy("#{1+1} ${x}", () -> isFree(locks, "sku:#{1+1} ${x}"))).isFalse());
  }

  @Test
  void eachKindTakesItsOwnLock() {
    withShop((shop, locks) -> {
      DistributedReadWriteLock prices = locks.readWriteLock("prices");
      assertThat(shop.bundle(List.of("b", "a"), () -> isFree(locks, "a") || isFree(locks, "b")))
          .isFalse();
      assertThat(shop.queue(() -> isFree(locks, "queue"))).isFalse();
      assertThat(shop.read(() -> admits(prices.read()) && !admits(prices.write()))).isTrue();
      assertThat(shop.write(() -> admits(prices.read()))).isFalse();
      assertThatThrownBy(() ->
              shop.serve(() -> {
                assertThat(admits(locks.semaphore("till", 2))).isTrue();
                eventually().until(() -> !CurrentLease.get().isValid());
              }))
          .isInstanceOf(LeaseLostException.class);
    });
  }

  @Test
  @SuppressWarnings("unchecked")
  void anAnnotationOnAnInterfaceCounts() {
    IN_MEMORY
        .withBean(Pages.class)
        .run(context -> assertThat(context.getBean(Catalogue.class).edit("home")).isPositive());
  }

  static class BadSyntax {
    @Locked(key = "sku: +")
    void run() {}
  }

  static class Mistyped {
    @Locked(key = "'sku:' + #skew")
    void run(String sku) {}
  }

  static class Final {
    @Locked(key = "'a'")
    final void run() {}
  }

  static class BadWait {
    @Locked(key = "'a'", maxWait = "soon")
    void run() {}
  }

  static class NoSuchService {
    @Locked(key = "'a'", service = "jobs")
    void run() {}
  }

  static class NoPermits {
    @Locked(key = "'a'", kind = LockKind.SEMAPHORE, permits = 0)
    void run() {}
  }

  @Test
  void aMethodThatCannotBeLockedStopsTheApplicationFromStarting() {
    Map.of(
            BadSyntax.class, "not valid SpEL",
            Mistyped.class, "uses #skew, but the parameters are [#a0, #p0, #sku]",
            Final.class, "final",
            BadWait.class, "soon",
            NoSuchService.class, "jobs",
            NoPermits.class, "permits")
        .forEach((bean, cause) ->
            IN_MEMORY
                .withBean(bean)
                .run(context ->
                    assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll(bean.getSimpleName() + ".run", cause)));
    Contexts.BARE
        .withBean(Shop.class)
        .run(context -> assertThat(context).getFailure().hasMessageContaining("Set locktrial.url"));
  }

  private static boolean admits(DistributedLock lock) {
    return result(
        inBackground(() -> lock.tryAcquire(Duration.ZERO).map(Locks::tokenOf).isPresent()));
  }
}
