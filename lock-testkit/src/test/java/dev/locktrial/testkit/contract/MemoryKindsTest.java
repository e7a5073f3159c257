package dev.locktrial.testkit.contract;

import dev.locktrial.Kind;
import dev.locktrial.LockService;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

class MemoryKindsTest extends KindsContract {
  @Override
  protected String url() {
    return "memory:?lease=2s";
  }

  @Override
  protected LockService rivalOf(LockService service) {
    return service;
  }

  /** A class for each kind, since the runs of one parameterized class cannot overlap. */
  @Execution(ExecutionMode.CONCURRENT)
  abstract static class AsMutex extends MemoryContractTest {
    private final Kind kind;

    AsMutex(Kind kind) {
      this.kind = kind;
    }

    @Override
    protected Kind kind() {
      return kind;
    }
  }

  @Nested
  class FairMutex extends AsMutex {
    FairMutex() {
      super(Kind.FAIR_MUTEX);
    }
  }

  @Nested
  class MultiLock extends AsMutex {
    MultiLock() {
      super(Kind.MULTI_LOCK);
    }
  }

  @Nested
  class WriteLock extends AsMutex {
    WriteLock() {
      super(Kind.READ_WRITE_LOCK);
    }
  }

  @Nested
  class Semaphore extends AsMutex {
    Semaphore() {
      super(Kind.SEMAPHORE);
    }
  }

  @Nested
  class ExpiringSemaphore extends AsMutex {
    ExpiringSemaphore() {
      super(Kind.EXPIRING_SEMAPHORE);
    }
  }
}
