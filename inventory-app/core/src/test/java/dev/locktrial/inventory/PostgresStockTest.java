package dev.locktrial.inventory;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;

class PostgresStockTest extends PurchaseContract {
  @Override
  Cluster startServer() {
    return Clusters.postgres();
  }
}
