package dev.locktrial.inventory.registry;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cloud.netflix.eureka.server.EnableEurekaServer;

/** Starts the registry. All else is in application.properties. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableEurekaServer
public final class RegistryApplication {
  private RegistryApplication() {}

  public static void main(String[] args) {
    SpringApplication.run(RegistryApplication.class, args);
  }
}
