package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.Script;

class AgenticIT extends Workflows {
  @ForkedTest(bothWays = true)
  void anAgentIsNotRunAgainAfterItsWrite() {
    Throwable error = catchThrowable(() -> turn(Script.of(ticket(""))));
    assertThat(desk.tickets.count()).isEqualTo(oneOr(FAILURES + 1));
    if (Fork.guarded()) {
      assertThat(error).hasRootCauseMessage("overloaded");
      assertThat(Fork.log()).contains("source=langchain4j-agentic");
    } else {
      assertThat(error).isNull();
    }
  }

  @ForkedTest(bothWays = true)
  void anAgentThatOnlyReadOrUsedAnUnclassifiedToolIsRunAgain() {
    turn(Script.of(ask("look_up"), ask("add_note")));
    assertThat(desk.lookUps.count()).isEqualTo(FAILURES + 1);
    assertThat(handled).hasValue(FAILURES);
  }

  @ForkedTest
  void aTurnThatTheLoopGuardEndedIsNotRunAgain() {
    desk.lookUps.losingEveryAnswer();
    assertEndsWithLimit(() -> turn(Script.repeating(ask("look_up"), Script.PATIENCE)));
    assertThat(desk.lookUps.count()).isEqualTo(3);
  }

  @ForkedTest(settings = "after-write=replay")
  void underReplayTheAgentRunsAgainAndGetsTheStoredResult() {
    assertThat(turn(Script.of(ticket("")))).hasSize(FAILURES + 1).containsOnly("#1");
  }
}
