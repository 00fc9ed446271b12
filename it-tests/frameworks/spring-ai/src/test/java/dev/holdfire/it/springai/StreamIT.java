package dev.holdfire.it.springai;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.Script;
import dev.holdfire.it.turns.TurnCases;
import java.util.stream.Collectors;

class StreamIT extends TurnCases {
  @ForkedTest(bothWays = true)
  void aStreamThatIsCancelledAfterItsWriteMakesOneTicket() {
    Script unread = Script.of(ticket(""));
    ScriptedModel.prompt(unread, title).tools(desk).stream().content().blockFirst();
    assertThat(unread.told()).hasSize(1);

    turn(Script.of(ticket("")), desk, title);
    assertThat(desk.tickets.count()).isEqualTo(oneOr(2));
  }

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
