package dev.holdfire.it.springai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.Script;
import dev.holdfire.it.turns.TurnCases;

class CallIT extends TurnCases {
  record Answer(String ticket) {}

  @ForkedTest(bothWays = true)
  void anAnswerThatCannotBeReadFailsTheTurn() {
    assertThatThrownBy(
            () ->
                ScriptedModel.prompt(Script.of(ticket("")), title)
                    .tools(desk)
                    .call()
                    .entity(Answer.class))
        .hasStackTraceContaining("done");

    turn(Script.of(ticket("")), desk, title);
    assertThat(desk.tickets.count()).isEqualTo(oneOr(2));
  }

  @Override
  protected void turn(Script script, Object tools, String conversation) {
    assertThat(ScriptedModel.prompt(script, conversation).tools(tools).call().content())
        .isEqualTo("done");
  }
}
