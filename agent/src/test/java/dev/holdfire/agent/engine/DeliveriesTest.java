package dev.holdfire.agent.engine;

import static dev.holdfire.agent.engine.model.Decision.REPLAY;
import static dev.holdfire.agent.engine.model.Decision.RUN_NEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.engine.delivery.Deliveries;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Messages whose producer gives them all one id. */
class DeliveriesTest {
  private final Bench bench = new Bench("");
  private final Tool write = bench.tool(Tool.Kind.MUTATING).build();

  @Test
  void aFirstDeliveryWritesThoughAnotherProcessHasSeenItsId() {
    Deliveries one = process();
    Deliveries another = process();

    assertThat(deliver(one, true)).isEqualTo(RUN_NEW);
    assertThat(deliver(another, true)).isEqualTo(RUN_NEW);

    assertThat(deliver(one, false)).isEqualTo(REPLAY);
    assertThat(bench.attempts.get(2).id()).isEqualTo(bench.attempts.get(1).id());
  }

  @Test
  void aRedeliveryMeetsOnlyTheWritesOfTheLatestMessage() {
    Deliveries process = process();
    deliver(process, true);

    process.open(process.runOfReusable("order", true)).run();

    assertThat(deliver(process, false)).isEqualTo(RUN_NEW);
    assertThat(deliver(process, false)).isEqualTo(REPLAY);
  }

  private Deliveries process() {
    return new Deliveries(bench.clock, Duration.ofHours(24).toNanos());
  }

  private Decision deliver(Deliveries process, boolean isFirst) {
    Runnable end = process.open(process.runOfReusable("order", isFirst));
    try {
      return bench.call(write, Bench.SUCCEEDS, "ann");
    } finally {
      end.run();
    }
  }
}
