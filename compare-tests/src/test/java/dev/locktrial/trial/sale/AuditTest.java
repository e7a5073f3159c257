package dev.locktrial.trial.sale;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.subject.Catalogue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AuditTest {
  private static final SalePlan TWO_UNITS =
      new SalePlan(
          Catalogue.load().subjects().get(0),
          2,
          2,
          4,
          1,
          0,
          SaleFault.NONE,
          true,
          false,
          Duration.ofSeconds(10));

  private static Audit audit(long remaining, long... unitsSold) {
    List<Reply> replies =
        new ArrayList<>(List.of(new Reply(Reply.Ending.SOLD_OUT, 0, "b", 2, 0, 1_000_000)));
    LongStream.of(unitsSold)
        .forEach(
            unit -> replies.add(new Reply(Reply.Ending.BOUGHT, unit, "a", 0, 0, 1_000_000_000)));
    return Audit.of(TWO_UNITS, List.of("a", "b"), replies, 0, remaining, Duration.ZERO);
  }

  @Test
  void aCleanSaleIsCountedByInstance() {
    Audit audit = audit(0, 2, 1);

    assertThat(
            List.of(
                audit.sold(),
                audit.oversold(),
                audit.soldOut(),
                audit.retries(),
                audit.salesPerSecond()))
        .containsExactly(2L, 0L, 1L, 2L, 2L);
    assertThat(audit.instances())
        .containsExactly(new Audit.Instance("a", 2, 2), new Audit.Instance("b", 1, 0));
  }

  @Test
  void moreSalesThanTheStockFellByAreOversold() {
    assertThat(audit(1, 2, 1).oversold()).isOne();
    assertThat(audit(0, 2, 2, 1).text()).contains("OVERSOLD by 1", "sold twice: 1");
  }

  @Test
  void aWriteThatNobodyWasToldOfHidesNoDoubleSale() {
    assertThat(audit(0, 2, 2).oversold()).isOne();
    assertThat(audit(0, 2).oversold()).isZero();
  }
}
