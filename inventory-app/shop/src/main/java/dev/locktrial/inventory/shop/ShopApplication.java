package dev.locktrial.inventory.shop;

import dev.locktrial.LockService;
import dev.locktrial.inventory.Stock;
import dev.locktrial.trial.subject.Catalogue;
import dev.locktrial.trial.subject.ServiceLock;
import dev.locktrial.trial.subject.TrialLock;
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
  TrialLock shopLock(ShopProperties settings, ObjectProvider<LockService> services)
      throws Exception {
    LockService service = services.getIfAvailable();
    String recipe = settings.recipe();
    if (service != null && recipe == null) {
      return new ServiceLock(service);
    }
    if (service == null && recipe != null) {
      return Catalogue.load().open(recipe, settings.recipeUrl(), settings.recipeTerm());
    }
    throw new IllegalArgumentException("Set one of locktrial.url and shop.recipe");
  }
}
