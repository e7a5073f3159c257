package dev.locktrial.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Properties;
import org.junit.jupiter.api.Test;

class QuickRunTest {
  @Test
  void aRunThatRefusesProcessesStartsNoServerAndNamesTheTag() {
    Properties before = (Properties) System.getProperties().clone();
    System.setProperty("locktrial.refuseProcesses", "true");
    try {
      assertThatThrownBy(Clusters::redis).hasMessageContaining("@Tag(\"servers\")");
    } finally {
      System.setProperties(before);
    }
  }
}
