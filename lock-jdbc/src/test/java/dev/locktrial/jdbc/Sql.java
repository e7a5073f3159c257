package dev.locktrial.jdbc;

import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Node;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Looks into a test's database as its administrator. */
final class Sql {
  private Sql() {}

  static JdbcTemplate on(Cluster cluster) {
    return new JdbcTemplate(new DriverManagerDataSource(urlOf(cluster.primary())));
  }

  static String urlOf(Node node) {
    return "jdbc:postgresql://" + node.address() + "/postgres?user=postgres";
  }

  static long count(Cluster cluster, String rows) {
    return on(cluster).queryForObject("select count(*) from " + rows, Long.class);
  }
}
