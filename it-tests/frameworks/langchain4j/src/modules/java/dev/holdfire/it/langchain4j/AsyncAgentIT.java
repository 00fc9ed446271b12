package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.Script;

/** Agents that run on another thread, which came with 1.5. */
class AsyncAgentIT extends Workflows {
  @ForkedTest(bothWays = true)
  void isNotRunAgainAfterItsWrite() {
    isAsync = true;
    Throwable error = catchThrowable(() -> turn(Script.of(ticket(""))));
    assertThat(desk.tickets.count()).isEqualTo(oneOr(3));
    assertThat(error != null).isEqualTo(Fork.guarded());
  }
}
