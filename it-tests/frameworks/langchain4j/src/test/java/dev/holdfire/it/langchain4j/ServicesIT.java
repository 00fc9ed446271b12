package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.HoldfireException;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import dev.holdfire.it.turns.Script;
import dev.holdfire.it.turns.Script.Ask;
import dev.holdfire.it.turns.TurnCases;
import dev.holdfire.it.turns.Turns;
import dev.langchain4j.agent.tool.ReturnBehavior;
import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.agent.tool.ToolMemoryId;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.Result;
import dev.langchain4j.service.tool.ToolErrorHandlerResult;
import dev.langchain4j.service.tool.ToolExecution;
import dev.langchain4j.service.tool.ToolExecutor;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** What is particular to LangChain4j. */
class ServicesIT extends Turns {
  @Override
  protected void turn(Script script, Object tools, String conversation) {
    Assistant.on(script).tools(tools).executeToolsConcurrently().build().ask(conversation);
  }

  private AiServices<Assistant> withExecutor(Script script, String name, ToolExecutor executor) {
    return Assistant.on(script)
        .tools(Map.of(ToolSpecification.builder().name(name).build(), executor));
  }

  class Personal {
    @Mutating
    @Tool
    String book(@ToolMemoryId Object user, String title) {
      return desk.tickets.send(title);
    }
  }

  interface Reporting {
    Result<String> chat(String question);
  }

  class Immediate {
    @Tool(returnBehavior = ReturnBehavior.IMMEDIATE)
    String file(String title) {
      return catchThrowable(() -> desk.createTicket(title, 1)) == null ? "filed" : "queued";
    }
  }

  private static List<String> resultsForTheApplication(Script script, Object tools) {
    return AiServices.builder(Reporting.class)
        .chatModel(new ScriptedModel(script))
        .tools(tools)
        .build()
        .chat("go")
        .toolExecutions()
        .stream()
        .map(ToolExecution::result)
        .toList();
  }

  @ForkedTest(bothWays = true)
  void anImmediateReturnGivesTheToolsOwnResult() {
    desk.tickets.losingAnswers(1);
    assertThat(resultsForTheApplication(Script.of(ask("file")), new Immediate()))
        .containsExactly("queued");
  }

  @ForkedTest
  void onlyTheModelIsToldOfALostAnswer() {
    desk.tickets.losingAnswers(1);
    Script script = Script.of(ticket(""));
    assertThat(resultsForTheApplication(script, desk))
        .singleElement()
        .asString()
        .doesNotContain(LOST);
    assertThat(script.told()).singleElement().asString().contains(LOST);
  }

  @ForkedTest(bothWays = true)
  void theSameWriteTwiceInAParallelBatchRunsOnce() {
    CountDownLatch bothArrived = new CountDownLatch(2);
    desk.meanwhile =
        () -> {
          bothArrived.countDown();
          Waits.await(bothArrived);
        };
    Assistant.on(Script.of().then(ticket(""), ticket("")))
        .tools(desk)
        .executeToolsConcurrently()
        .toolExecutionErrorHandler(
            (refusal, context) -> {
              bothArrived.countDown();
              return ToolErrorHandlerResult.text("no");
            })
        .build()
        .ask(null);
    assertThat(desk.tickets.count()).isEqualTo(oneOr(2));
  }

  @ForkedTest(bothWays = true)
  void aMemoryIdThatTheToolReceivesCounts() {
    desk.tickets.losingEveryAnswer();
    for (String user : List.of("ann", "bob", "ann")) {
      turn(Script.of(ask("book")), new Personal(), user);
    }
    assertThat(desk.tickets.count()).isEqualTo(Fork.guarded() ? 2 : 3);
  }

  @ForkedTest
  void oneMemoryWithNoIdIsOneConversation() {
    desk.tickets.losingEveryAnswer();
    Assistant assistant = Assistant.on(Script.of(ask("add_note"))).tools(desk).build();
    assistant.ask(null);
    assistant.ask(null);
    assertThat(desk.tickets.count()).isOne();
  }

  @ForkedTest(bothWays = true)
  void anExecutorsArgumentsCompareAsJson() {
    desk.tickets.losingAnswers(1);
    Script script =
        Script.of(
            new Ask("custom", "{'a':1,'b':[true,null,'x']}"),
            new Ask("custom", " { 'b' : [ true, null, 'x' ], 'a' : 1.0 }"),
            new Ask("custom", "{'a':2,'b':[true,null,'x']}"));
    withExecutor(script, "custom", (call, memory) -> desk.tickets.send(call.arguments()))
        .build()
        .ask(null);
    assertThat(desk.tickets.count()).isEqualTo(Fork.guarded() ? 2 : 3);
  }

  @ForkedTest(settings = TurnCases.RULES)
  void optionsNameAKeyAndAnIncidentalArgumentInJson() {
    Script script =
        Script.of(
            new Ask("ruled_keyed", "{'id':'" + title + "','reason':'one'}"),
            new Ask("ruled_keyed", "{'id':'" + title + "','reason':'two'}"));
    withExecutor(script, "ruled_keyed", (call, memory) -> desk.tickets.send(call.arguments()))
        .build()
        .ask(null);
    assertThat(script.told()).containsExactly("#1", "#1");
  }

  @ForkedTest
  void anExecutorInFrontOfAnAnnotatedMethodIsOneInvocation() {
    desk.lookUps.losingAnswers(1);
    Script script = Script.repeating(ask("look_up"), 2);
    withExecutor(script, "look_up", (call, memory) -> desk.lookUp(title)).build().ask(null);
    assertThat(script.told().get(1)).isEqualTo("#2");
    assertThat(Fork.log().lines().filter(line -> line.contains("attempt 1 failed"))).hasSize(1);
  }

  @ForkedTest(bothWays = true)
  void malformedAndHugeArgumentsPassAsEver() {
    List<String> odd =
        List.of(
            "{'a':",
            "[".repeat(100_000),
            "{'a':1e999999999}",
            "{'a':'" + "x".repeat(6_000_000) + "'}",
            "");
    Script script =
        Script.of(odd.stream().map(json -> new Ask("custom", json)).toArray(Ask[]::new));
    withExecutor(script, "custom", (call, memory) -> "length " + call.arguments().length())
        .build()
        .ask(null);
    assertThat(script.told())
        .isEqualTo(odd.stream().map(json -> "length " + json.length()).toList());
    Throwable error = catchThrowable(() -> turn(Script.of(new Ask("create_ticket", "{'title':"))));
    assertThat(error).isNotNull().isNotInstanceOf(HoldfireException.class);
  }

  @ForkedTest(bothWays = true)
  void aResponseThatIsExecutedAgainIsReplayed() {
    Script script = Script.of(ticket(""), ticket("")).withCallId("call_0").withResponseId(title);
    turn(script);
    assertThat(turn(script)).hasSize(4).last().isEqualTo(Fork.guarded() ? "#2" : "#4");
    assertThat(desk.tickets.count()).isEqualTo(Fork.guarded() ? 2 : 4);
  }

  @ForkedTest
  void aHandlerGetsTheToolsOwnErrorAndCannotHideARefusal() {
    desk.tickets.losingAnswers(1);
    List<Throwable> handled = new ArrayList<>();
    Script script = Script.repeating(ticket(""), 2);
    Assistant.on(script)
        .tools(desk)
        .toolExecutionErrorHandler(
            (error, context) -> {
              handled.add(error);
              return ToolErrorHandlerResult.text("Something went wrong");
            })
        .build()
        .ask(null);
    assertThat(handled.get(0))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageNotContaining(LOST);
    assertThat(script.told())
        .hasSize(2)
        .allMatch(text -> text.startsWith("Something went wrong") && text.contains(LOST));
  }

  @ForkedTest(bothWays = true)
  void anErrorThatAHandlerThrowsReachesTheCallerUnchanged() {
    desk.tickets.losingAnswers(1);
    RuntimeException own = new IllegalStateException("mine");
    Assistant assistant =
        Assistant.on(Script.of(ticket("")))
            .tools(desk)
            .toolExecutionErrorHandler(
                (error, context) -> {
                  throw own;
                })
            .build();
    assertThatThrownBy(() -> assistant.ask(null)).isSameAs(own);
  }
}
