package dev.locktrial.inventory.gateway;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Starts the gateway. Its route is in application.properties. */
@SpringBootApplication(proxyBeanMethods = false)
public final class GatewayApplication {
  private GatewayApplication() {}

  public static void main(String[] args) {
    SpringApplication.run(GatewayApplication.class, args);
  }
}
