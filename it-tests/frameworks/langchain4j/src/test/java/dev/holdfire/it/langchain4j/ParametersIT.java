package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.Script;
import dev.holdfire.it.turns.TurnCases;
import dev.holdfire.it.turns.Turns;
import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.invocation.InvocationParameters;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.UserMessage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The context and parameters of an invocation, which came with 1.6. */
class ParametersIT extends Turns {
  interface WithParameters {
    String chat(@UserMessage String question, InvocationParameters parameters);
  }

  class Personal {
    @Mutating
    @Tool
    String order(String title, InvocationContext context) {
      return desk.tickets.send(title);
    }
  }

  @Override
  protected void turn(Script script, Object tools, String conversation) {
    chat(script, tools, new InvocationParameters());
  }

  private static void chat(Script script, Object tools, InvocationParameters parameters) {
    WithParameters service =
        AiServices.builder(WithParameters.class)
            .chatModel(new ScriptedModel(script))
            .tools(tools)
            .build();
    assertThat(service.chat("go " + Fork.unique(), parameters)).isEqualTo("done");
  }

  @ForkedTest
  void ofAnInvocationContextOnlyTheApplicationsValuesCount() {
    desk.tickets.losingEveryAnswer();
    for (String user : List.of("ann", "bob", "ann")) {
      InvocationParameters parameters =
          InvocationParameters.from(
              Map.of("user", user, "sink", new AtomicInteger(desk.tickets.count())));
      chat(Script.of(ask("order")), new Personal(), parameters);
    }
    assertThat(desk.tickets.count()).isEqualTo(2);
  }

  @ForkedTest(settings = TurnCases.RULES)
  void theScopeComesFromAParameter() {
    desk.tickets.losingEveryAnswer();
    for (String tenant : List.of("a", "b", "a")) {
      chat(Script.of(ticket("")), desk, InvocationParameters.from("tenant", tenant));
    }
    assertThat(desk.tickets.count()).isEqualTo(2);
  }
}
