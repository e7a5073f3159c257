package dev.locktrial.testkit.contract;

class MemoryContractTest extends LockContract {
  @Override
  protected String url() {
    return "memory:?lease=2s";
  }
}
