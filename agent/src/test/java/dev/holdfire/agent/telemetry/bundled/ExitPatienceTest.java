package dev.holdfire.agent.telemetry.bundled;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExitPatienceTest {
  private static final long MILLI = MILLISECONDS.toNanos(1);

  private ExitPatience patience = new ExitPatience(0);

  @ParameterizedTest
  @ValueSource(ints = {0, 300, 1_000})
  void aSilentCollectorAndTheStartOfTheSdkShareOneLimit(int startMillis) {
    assertThat(patience.lasts(startMillis * MILLI, false)).isTrue();

    assertThat(startMillis + millisWaited(true)).isEqualTo(1_600);
  }

  @Test
  void aSlowCollectorEarnsNoTimeByAnswering() {
    int batches = 0;
    while (patience.lasts(10 * MILLI, false) && patience.lasts(390 * MILLI, true)) {
      batches++;
    }

    assertThat(batches).isEqualTo(3);
  }

  @Test
  void onASlowMachineTheCollectorIsStillAsked() {
    assertThat(patience.lasts(3_000 * MILLI, false)).isTrue();

    assertThat(millisWaited(true)).isEqualTo(1_500);
  }

  @Test
  void soIsItIfTheSdkHasJustStarted() {
    patience = new ExitPatience(5_000 * MILLI);

    assertThat(millisWaited(true)).isEqualTo(2_500);
  }

  @Test
  void anSdkThatNeverStartsIsGivenUp() {
    assertThat(millisWaited(false)).isEqualTo(20_000);
  }

  private int millisWaited(boolean forCollector) {
    int millis = 1;
    while (patience.lasts(MILLI, forCollector)) {
      millis++;
    }
    return millis;
  }
}
