package dev.locktrial.inventory;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;

class RedisStockTest extends PurchaseContract {
  @Override
  Cluster startServer() {
    return Clusters.redis();
  }
}
