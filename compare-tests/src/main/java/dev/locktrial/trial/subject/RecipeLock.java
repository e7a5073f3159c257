package dev.locktrial.trial.subject;

import dev.locktrial.inventory.recipe.Recipe;
import dev.locktrial.inventory.recipe.Recipes;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** A tutorial's lock or another library's. None gives a token. */
final class RecipeLock extends Connected<Recipe> {
  private final Recipes recipe;

  RecipeLock(Recipes recipe) {
    super(
        switch (recipe.store()) {
          case NONE -> Servers.NONE;
          case REDIS -> Servers.REDIS_SENTINEL;
          case REDLOCK -> Servers.REDLOCK;
          case ZOOKEEPER -> Servers.ZOOKEEPER;
          case POSTGRES -> Servers.POSTGRES;
        });
    this.recipe = recipe;
  }

  @Override
  Recipe open(String url, Duration term) throws InterruptedException {
    return recipe.open(url, term);
  }

  @Override
  public void tryWithLock(String name, Duration wait, Consumer<Held> work) throws Exception {
    client()
        .tryWithLock(
            name,
            wait,
            holding -> {
              work.accept(new Tokenless(holding));
              return true;
            });
  }

  private record Tokenless(Recipe.Holding holding) implements Held {
    @Override
    public Optional<Boolean> valid() {
      return holding.valid();
    }
  }
}
