package dev.holdfire.agent.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FailureCountRoomTest {
  private final Bench bench = new Bench("max-attempts=1");
  private final Tool read = bench.tool(Tool.Kind.READ_ONLY).build();

  @Test
  void aThreadKeepsAThousandCountsUntilOtherThreadsNeedTheRoom() throws Exception {
    failReads();
    assertThat(bench.call(read, Bench.SUCCEEDS, 0)).isEqualTo(Decision.REFUSE_AT_CAP);

    failOnOtherThreads();

    assertThat(bench.call(read, Bench.SUCCEEDS, 991)).isEqualTo(Decision.RUN_NEW);
    assertThat(bench.call(read, Bench.SUCCEEDS, 992)).isEqualTo(Decision.REFUSE_AT_CAP);
  }

  @Test
  void theCountsOfIdleThreadsAreGivenBackOnceTheyAreOver() throws Exception {
    failOnOtherThreads();
    assertThat(bench.budget.used()).isGreaterThan(bench.budget.forFailureCounts() / 2);

    bench.clock.advance(Duration.ofHours(1));
    bench.engine.tidy();

    assertThat(bench.budget.used()).isLessThan(bench.budget.forFailureCounts() / 4);
  }

  private void failOnOtherThreads() throws InterruptedException {
    for (int i = 0; i < 2; i++) {
      Thread other = new Thread(this::failReads);
      other.start();
      other.join();
    }
  }

  private void failReads() {
    IntStream.range(0, 1_000).forEach(id -> bench.call(read, Bench.FAILS, id));
  }
}
