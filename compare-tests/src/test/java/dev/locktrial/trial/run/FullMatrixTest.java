package dev.locktrial.trial.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.locktrial.trial.check.Judgement;
import dev.locktrial.trial.fault.Faults;
import dev.locktrial.trial.subject.Catalogue;
import dev.locktrial.trial.subject.Deployment;
import dev.locktrial.trial.subject.TrialKind;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
@Tag("servers")
class FullMatrixTest extends MatrixTest {
  @Override
  List<Cell> matrix() {
    return Cell.matrix(
        Catalogue.load().subjects(), Faults.SCRIPTED, TrialKind.MUTEX, Deployment.USUAL);
  }

  @Test
  void aDelayedWriteOversellsThoughNoHoldsOverlap() {
    Judgement judged = judged("zookeeper", "delayed-write");

    assertThat(judged.overlaps()).isZero();
    assertThat(judged.oversold()).isPositive();
  }
}
