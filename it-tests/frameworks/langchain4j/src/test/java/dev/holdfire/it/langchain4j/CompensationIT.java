package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.Script;
import dev.holdfire.it.turns.Script.Ask;
import dev.holdfire.it.turns.Turns;
import dev.langchain4j.agent.tool.CompensateFor;
import dev.langchain4j.agent.tool.Tool;

/** Compensating actions, which came with 1.17. */
class CompensationIT extends Turns {
  class Reversible {
    @Mutating(dedupe = "1h")
    @Tool
    String reserve(String title) {
      return desk.tickets.send(title);
    }

    @CompensateFor("reserve")
    void cancel(String title) {
      desk.emails.send(title);
    }

    @Tool
    String fail() {
      throw new IllegalStateException("sold out");
    }
  }

  @Override
  protected void turn(Script script, Object tools, String conversation) {
    Assistant.on(script).tools(tools).compensateOnToolErrors(true).build().ask(conversation);
  }

  @ForkedTest(bothWays = true)
  void aCompensatedWriteCanBeMadeAgainAndIsThenReplayed() {
    Script script =
        Script.of(ask("reserve"), new Ask("fail", "{}"), ask("reserve"), ask("reserve"));
    try (Holdfire.Scope unused = Holdfire.request(title)) {
      turn(script, new Reversible(), null);
    }
    assertThat(desk.emails.count()).isOne();
    assertThat(desk.tickets.count()).isEqualTo(Fork.guarded() ? 2 : 3);
  }
}
