package dev.locktrial.inventory;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class RedisStockTest extends PurchaseContract {
  @Override
  Cluster startServer() {
    return Clusters.redis();
  }
}
