package dev.locktrial.zookeeper.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;

/** Sequences under server clocks that a test cannot give a real server. */
class FormatNodeTest {
  private static final long NOW_MILLIS = 1_800_000_000_000L;
  private static final long EPOCH = 1L << 32;

  private final FormatNode first =
      written(FormatNode.OF_A_NEW_ROOT.getBytes(UTF_8), EPOCH, NOW_MILLIS);

  @Test
  void sequencesRiseThoughTheClockGoesBack() {
    FormatNode next = written(first.nextRange(), EPOCH + 500, NOW_MILLIS - 3_600_000);

    assertThat(next.sequence(EPOCH + 501).orElseThrow())
        .isGreaterThan(first.sequence(EPOCH + 499).orElseThrow());
  }

  @Test
  void sequencesRiseThoughANewLeadersClockIsBehind() {
    long last = EPOCH + 1;
    while (!first.endsBefore(last + 1)) {
      last++;
    }
    FormatNode next = written(first.nextRange(), 2 * EPOCH, NOW_MILLIS - 3_600_000);

    assertThat(next.sequence(2 * EPOCH + 1).orElseThrow())
        .isGreaterThan(first.sequence(last).orElseThrow());
  }

  @Test
  void electionsDoNotCarrySequencesAheadOfTheClock() {
    FormatNode format = first;
    for (int election = 1; election <= 100; election++) {
      format = written(format.nextRange(), (election + 1) * EPOCH, NOW_MILLIS + election * 2000L);
    }

    assertThat(format.sequence(101 * EPOCH + 1)).hasValue((NOW_MILLIS + 200_000) * 1000 + 1);
  }

  @Test
  void aZxidOutsideTheRangeHasNoSequence() {
    assertThat(first.sequence(EPOCH - 1)).isEmpty();
    assertThat(first.sequence(2 * EPOCH)).isEmpty();
  }

  private static FormatNode written(byte[] data, long zxid, long millis) {
    Stat stat = new Stat();
    stat.setMzxid(zxid);
    stat.setMtime(millis);
    return new FormatNode("/root", new OpResult.GetDataResult(data, stat));
  }
}
