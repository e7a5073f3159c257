package dev.locktrial.inventory;

import static dev.locktrial.testkit.contract.Locks.eventually;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.Route;
import java.util.OptionalLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@Tag("servers")
class PostgresStockTest extends PurchaseContract {
  @Override
  Cluster startServer() {
    return Clusters.postgres();
  }

  @Test
  void aRestockThatWasHeldUpDoesNotUndoALaterSale() {
    try (Route route = server.openRoute();
        Stock slow =
            Stock.connect(
                with(route.url(), "ApplicationName=slow&socketTimeout=1&connectTimeout=1"))) {
      route.blackHole();
      assertThatThrownBy(() -> slow.restock("cable", 10)).isInstanceOf(StockException.class);
      stock.restock("cable", 10);
      Purchase.fromBothCounters(stock, "cable").buy(OptionalLong.of(1));
      JdbcTemplate jdbc = new JdbcTemplate(new DriverManagerDataSource(server.url()));
      int backend =
          jdbc.queryForObject(
              "SELECT pid FROM pg_stat_activity WHERE application_name = 'slow'", Integer.class);

      route.heal();
      eventually()
          .until(() ->
              jdbc.queryForList("SELECT 1 FROM pg_stat_activity WHERE pid = ?", backend).isEmpty());
    }

    assertThat(stock.remaining("cable")).isEqualTo(new Counts(9, 9));
  }
}
