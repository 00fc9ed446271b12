package dev.holdfire.agent.engine;

import static dev.holdfire.agent.engine.Bench.FAILS;
import static dev.holdfire.agent.engine.Bench.SUCCEEDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code Holdfire.resetForTests()} does. */
class ForgetAllTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();
  private final Bench bench = new Bench("max-attempts=1,key-window=forever");
  private final Tool write = bench.tool(Tool.Kind.MUTATING).build();
  private final Tool keyed = bench.tool(Tool.Kind.MUTATING).keyParameter(0).build();
  private final Tool read = bench.tool(Tool.Kind.READ_ONLY).build();

  @Test
  void holdsResultsReceiptsAndFailureCountsAreForgotten() {
    assertThat(oneTest()).containsOnly(Decision.RUN_NEW);
    assertThat(oneTest())
        .containsExactly(
            Decision.REFUSE_IN_DOUBT, Decision.REPLAY, Decision.REFUSE_AT_CAP, Decision.REPLAY);

    assertThat(bench.engine.forgetAll()).isTrue();

    assertThat(bench.ledger.countInDoubt()).isZero();
    assertThat(oneTest()).containsOnly(Decision.RUN_NEW);
    assertThat(bench.ledger.countExpiredInDoubt() + bench.ledger.countForgotten()).isZero();
  }

  @Test
  void aCallThatIsRunningHoldsNothingAfterwards() {
    bench.call(
        write,
        () -> {
          bench.engine.forgetAll();
          return FAILS.get();
        },
        "order");

    assertThat(bench.ledger.countInDoubt()).isZero();
    assertThat(log.text()).isEmpty();
  }

  private List<Decision> oneTest() {
    Decision held = bench.call(write, FAILS, "order");
    Decision byKey = bench.call(keyed, SUCCEEDS, "key");
    Decision capped = bench.call(read, FAILS, "page");
    Runnable end = bench.engine.request("task");
    Decision inRequest = bench.call(write, SUCCEEDS, "mail");
    end.run();
    return List.of(held, byKey, capped, inRequest);
  }
}
