package dev.locktrial.inventory.shop;

import dev.locktrial.LockService;
import dev.locktrial.inventory.Stock;
import dev.locktrial.inventory.recipe.Recipes;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Starts a shop, with the stock and the lock that its settings name. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableConfigurationProperties(ShopProperties.class)
public class ShopApplication {
  ShopApplication() {}

  public static void main(String[] args) {
    SpringApplication.run(ShopApplication.class, args);
  }

  @Bean
  Stock stock(ShopProperties settings) {
    if (settings.stockUrl().isBlank()) {
      throw new IllegalArgumentException(
          "Set shop.stock-url to redis://... or jdbc:postgresql://...");
    }
    return Stock.connect(settings.stockUrl());
  }

  @Bean
  ShopLock shopLock(ShopProperties settings, ObjectProvider<LockService> services)
      throws InterruptedException {
    LockService service = services.getIfAvailable();
    Recipes recipe = settings.recipe();
    if (service != null && recipe == null) {
      return new ShopLock.OfService(service, settings.fenced());
    }
    if (service == null && recipe != null) {
      return new ShopLock.OfRecipe(recipe.open(settings.recipeUrl(), settings.recipeTerm()));
    }
    throw new IllegalArgumentException("Set one of locktrial.url and shop.recipe");
  }
}
