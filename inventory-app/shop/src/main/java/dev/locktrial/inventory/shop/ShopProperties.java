package dev.locktrial.inventory.shop;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The shop's settings. Its lock is either the backend of {@code locktrial.url}, or a recipe, which
 * is any subject of the trial.
 *
 * @param fenced whether the stock is guarded with the lock's tokens, if it gives any
 * @param restockToken without one, nobody can restock
 * @param instance the name that this process gives in its answers
 */
@ConfigurationProperties("shop")
record ShopProperties(
    @DefaultValue("") String stockUrl,
    @DefaultValue("true") boolean fenced,
    @DefaultValue("2s") Duration maxWait,
    @DefaultValue("") String restockToken,
    @DefaultValue("shop") String instance,
    @Nullable String recipe,
    @DefaultValue("") String recipeUrl,
    @DefaultValue("10s") Duration recipeTerm) {
  /** Shows neither the token nor the URLs, which may have passwords. */
  @Override
  public String toString() {
    return "ShopProperties[" + instance + "]";
  }
}
