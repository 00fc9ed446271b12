package dev.holdfire.agent.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.NotAppliedException;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import org.junit.jupiter.api.Test;

/** A twin that was refused is never the first call of a second write. */
class TwinTest {
  private final Bench bench = new Bench("");
  private final Tool write = bench.tool(Tool.Kind.MUTATING).build();
  private final Tool idempotent = bench.tool(Tool.Kind.IDEMPOTENT).build();

  @Test
  void itStaysRefusedWhenARetryMakesTheWrite() {
    failWithTwin(write, new NotAppliedException("busy"));

    assertThat(bench.call(write, Bench.SUCCEEDS, "order")).isEqualTo(Decision.RUN_AGAIN);
    assertThat(bench.call(write, Bench.SUCCEEDS, "order")).isEqualTo(Decision.REFUSE_APPLIED);
  }

  @Test
  void itStaysRefusedWhenAnIdempotentWriteIsSentAgain() {
    failWithTwin(idempotent, new IllegalStateException("lost"));

    assertThat(bench.call(idempotent, Bench.SUCCEEDS, "order")).isEqualTo(Decision.RUN_AGAIN);
    assertThat(bench.call(idempotent, Bench.SUCCEEDS, "order")).isEqualTo(Decision.REFUSE_APPLIED);
  }

  @Test
  void withoutATwinTheNextCallIsANewOne() {
    bench.call(
        write,
        () -> {
          throw new NotAppliedException("busy");
        },
        "order");
    bench.call(write, Bench.SUCCEEDS, "order");

    assertThat(bench.call(write, Bench.SUCCEEDS, "order")).isEqualTo(Decision.RUN_NEW);
  }

  private void failWithTwin(Tool tool, RuntimeException error) {
    bench.call(
        tool,
        () -> {
          assertThat(Frames.call(null, () -> bench.call(tool, Bench.SUCCEEDS, "order")))
              .isEqualTo(Decision.REFUSE_RUNNING);
          throw error;
        },
        "order");
  }
}
