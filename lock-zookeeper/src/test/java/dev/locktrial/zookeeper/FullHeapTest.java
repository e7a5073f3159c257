package dev.locktrial.zookeeper;

import static dev.locktrial.testkit.contract.Locks.PATIENCE;
import static dev.locktrial.testkit.contract.Locks.result;
import static dev.locktrial.testkit.contract.Locks.take;
import static dev.locktrial.testkit.contract.Locks.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.LockService;
import dev.locktrial.testkit.ChildProcess;
import dev.locktrial.testkit.Cluster;
import dev.locktrial.testkit.Clusters;
import dev.locktrial.testkit.contract.Scenario;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** A heap that is full for a while ends threads of the service and of ZooKeeper's client. */
@Tag("servers")
class FullHeapTest {
  @Scenario
  void aServiceCanLockAgainOnceThereIsMemory() {
    try (Cluster server = Clusters.zooKeeperStandalone();
        ChildProcess child =
            ChildProcess.start(
                List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx24m",
                    "-XX:+UseSerialGC",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Child.class.getName(),
                    with(server.url(), "lease=2s&sitOut=0s")))) {
      assertThat(result(child.onExit(), PATIENCE.multipliedBy(2))).isZero();
    }
  }

  static final class Child {
    private static Object[] ballast;

    public static void main(String[] arguments) throws InterruptedException {
      try (LockService locks = LockService.connect(arguments[0])) {
        take(locks, "name").close();
        long start = System.nanoTime();
        do {
          Thread.sleep(100);
          fillHeap();
        } while (System.nanoTime() - start < 3_000_000_000L);
        ballast = null;

        take(locks, "name").close();
      }
    }

    private static void fillHeap() {
      for (int size = 1 << 16; size > 0; ) {
        try {
          Object[] more = new Object[size];
          more[0] = ballast;
          ballast = more;
        } catch (OutOfMemoryError full) {
          size /= 16;
        }
      }
    }
  }
}
