package dev.locktrial.inventory.shop;

import dev.locktrial.Lease;
import dev.locktrial.LockService;
import dev.locktrial.inventory.recipe.Recipe;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** The shop's lock, whichever it is. */
interface ShopLock {
  /**
   * Runs the work under the lock, with its token if the stock is fenced. Empty if it stayed busy.
   */
  <T> Optional<T> tryWith(String name, Duration wait, Function<OptionalLong, T> work)
      throws Exception;

  record OfService(LockService locks, boolean fenced) implements ShopLock {
    @Override
    public <T> Optional<T> tryWith(String name, Duration wait, Function<OptionalLong, T> work) {
      return locks
          .mutex(name)
          .tryAcquire(wait)
          .map(taken -> {
            try (Lease lease = taken) {
              return work.apply(
                  fenced ? OptionalLong.of(lease.fencingToken()) : OptionalLong.empty());
            }
          });
    }
  }

  record OfRecipe(Recipe recipe) implements ShopLock, AutoCloseable {
    @Override
    public <T> Optional<T> tryWith(String name, Duration wait, Function<OptionalLong, T> work)
        throws Exception {
      return recipe.tryWithLock(name, wait, holding -> work.apply(OptionalLong.empty()));
    }

    @Override
    public void close() {
      recipe.close();
    }
  }
}
