package dev.locktrial.trial.subject;

import dev.locktrial.inventory.recipe.Recipe;
import dev.locktrial.inventory.recipe.RedissonFixedLease;
import dev.locktrial.inventory.recipe.SetNx;
import dev.locktrial.spi.LockUrl;
import dev.locktrial.trial.peer.RedisPeers;
import java.time.Duration;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.redisson.Redisson;

/** One of the locks that tutorials teach. None gives a token or can be asked about a loss. */
final class RecipeLock extends Connected<Recipe> {
  private final BiFunction<String, Duration, Recipe> recipe;

  private RecipeLock(Servers servers, BiFunction<String, Duration, Recipe> recipe) {
    super(servers);
    this.recipe = recipe;
  }

  static TrialLock local(Recipe recipe) {
    return new RecipeLock(Servers.NONE, (url, term) -> recipe);
  }

  static TrialLock setNx(SetNx.Variant variant) {
    return new RecipeLock(Servers.REDIS_SENTINEL, (url, term) -> new SetNx(variant, url, term));
  }

  static TrialLock redissonFixedLease() {
    return new RecipeLock(
        Servers.REDIS_SENTINEL,
        (url, term) ->
            new RedissonFixedLease(
                Redisson.create(RedisPeers.redisson(new LockUrl(url, Map.of()))), term));
  }

  @Override
  Recipe open(String url, Duration term) {
    return recipe.apply(url, term);
  }

  @Override
  public void tryWithLock(String name, Duration wait, Consumer<Held> work)
      throws InterruptedException {
    client()
        .tryWithLock(
            name,
            wait,
            () -> {
              work.accept(Held.SILENT);
              return true;
            });
  }
}
