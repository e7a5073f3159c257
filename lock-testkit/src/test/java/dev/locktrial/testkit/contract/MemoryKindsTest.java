package dev.locktrial.testkit.contract;

import dev.locktrial.Kind;
import dev.locktrial.LockService;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

class MemoryKindsTest extends KindsContract {
  @Override
  protected String url() {
    return "memory:?lease=2s";
  }

  @Override
  protected LockService rivalOf(LockService service) {
    return service;
  }

  @Nested
  @Execution(ExecutionMode.CONCURRENT)
  @ParameterizedClass
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"MUTEX", "LATCH"})
  class AsMutex extends MemoryContractTest {
    @Parameter Kind kind;

    @Override
    protected Kind kind() {
      return kind;
    }
  }
}
