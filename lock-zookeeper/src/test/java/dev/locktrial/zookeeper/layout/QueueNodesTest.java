package dev.locktrial.zookeeper.layout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.spi.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class QueueNodesTest {
  private static final List<Mode> MODES =
      List.of(Mode.WRITE, Mode.READ, Mode.READ, new Mode(Mode.Rule.PERMIT, 3));

  /** Numbers repeat, as those of a downgraded claim and its writer do. */
  @Test
  void onePassOverAQueueAdmitsTheNodesThatHaveNoBlocker() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      List<String> children = new ArrayList<>();
      for (int claim = random.nextInt(8); claim > 0; claim--) {
        String ending = QueueNodes.ending(MODES.get(random.nextInt(MODES.size())));
        children.add("abc-%d-1-%s%010d".formatted(claim, ending, random.nextInt(8)));
      }
      List<String> unblocked =
          children.stream()
              .filter(node -> QueueNodes.blocker(children, node, QueueNodes.modeOf(node)).isEmpty())
              .toList();

      assertThat(QueueNodes.admitted(QueueNodes.inOrder(children)))
          .as("%s", children)
          .containsExactlyInAnyOrderElementsOf(unblocked);
    }
  }
}
