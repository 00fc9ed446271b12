package dev.holdfire.it.springai;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.turns.Script;
import dev.holdfire.it.turns.TurnCases;
import java.util.stream.Collectors;

class StreamIT extends TurnCases {
  @Override
  protected void turn(Script script, Object tools, String conversation) {
    assertThat(
            ScriptedModel.prompt(script, conversation).tools(tools).stream()
                .content()
                .collect(Collectors.joining())
                .block())
        .isEqualTo("done");
  }
}
