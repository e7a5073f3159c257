package dev.locktrial.trial.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.history.Histories;
import dev.locktrial.trial.history.History;
import java.util.List;
import org.junit.jupiter.api.Test;

class KindCheckersTest {
  private static final String TWO_READERS =
      """
      {'event':'acquired','t':10,'worker':'A','hold':'a','reads':true}
      {'event':'acquired','t':11,'worker':'B','hold':'b','reads':true}
      {'event':'releasing','t':20,'worker':'B','hold':'b'}
      {'event':'releasing','t':30,'worker':'A','hold':'a'}
      """;
  private static final String TWO_PERMITS = TWO_READERS.replace("'reads':true", "'permits':2");

  @Test
  void readersMayOverlapEachOtherButNoWriter() {
    assertThat(overlaps(TWO_READERS + hold(30, 40, ""))).isZero();
    assertThat(overlaps(TWO_READERS + hold(25, 40, ""))).isOne();
    assertThat(overlaps(TWO_READERS + hold(5, 12, ""))).isEqualTo(2);
  }

  @Test
  void aSemaphoreMayBeFullButNoFuller() {
    assertThat(overlaps(TWO_PERMITS + hold(20, 40, ",'permits':2"))).isZero();
    assertThat(overlaps(TWO_PERMITS + hold(19, 40, ",'permits':2"))).isOne();
  }

  @Test
  void onlyAHoldThatTakesTheLastPermitShowsThatNoneIsLost() {
    History history = Histories.of(TWO_PERMITS + hold(50, 60, ",'permits':2"));

    assertThat(Occupancy.atCapacity(Hold.allIn(history)))
        .extracting(Hold::worker)
        .containsExactly("B");
  }

  @Test
  void aNewcomerWhoIsServedBeforeAQueuedWaiterIsOutOfOrder() {
    String queued =
        """
        {'event':'queued','t':100,'worker':'trial','askedBy':50}
        {'event':'acquired','t':130,'worker':'A','hold':'a','since':40}
        {'event':'releasing','t':140,'worker':'A','hold':'a'}
        """;

    assertThat(order(queued + hold(110, 120, ",'since':105"))).isEqualTo(new QueueOrder(1, 1));
    assertThat(order(queued + hold(110, 120, ",'since':60"))).isEqualTo(new QueueOrder(1, 0));
    assertThat(order(queued + hold(150, 160, ",'since':105"))).isEqualTo(new QueueOrder(1, 0));
  }

  @Test
  void aLatchMustOpenAndOnlyOnceItsLastArrivalHasBegun() {
    String arrivals =
        """
        {'event':'arriving','t':10,'worker':'A','latch':'l','count':2}
        {'event':'arriving','t':30,'worker':'B','latch':'l','count':2}
        """;
    String opened = "{'event':'opened','t':%d,'worker':'C','latch':'l','count':2}";

    assertThat(openings(arrivals + opened.replace("%d", "31")))
        .isEqualTo(new LatchOpenings(2, 0, false));
    assertThat(openings(arrivals + opened.replace("%d", "29")))
        .isEqualTo(new LatchOpenings(2, 1, false));
    assertThat(openings(arrivals)).isEqualTo(new LatchOpenings(2, 0, true));
  }

  private static String hold(long from, long to, String more) {
    return """
    {'event':'acquired','t':%d,'worker':'C','hold':'c'%s}
    {'event':'releasing','t':%d,'worker':'C','hold':'c'}
    """
        .formatted(from, more, to);
  }

  /** These holds cannot be asked, so every overlap is also a valid one. */
  private static long overlaps(String lines) {
    List<Hold> holds = Hold.allIn(Histories.of(lines));
    assertThat(ValidOverlaps.count(holds)).isEqualTo(Overlaps.count(holds));
    return Overlaps.count(holds);
  }

  private static QueueOrder order(String lines) {
    History history = Histories.of(lines);
    return QueueOrder.in(history, Hold.allIn(history));
  }

  private static LatchOpenings openings(String lines) {
    return LatchOpenings.in(Histories.of(lines));
  }
}
