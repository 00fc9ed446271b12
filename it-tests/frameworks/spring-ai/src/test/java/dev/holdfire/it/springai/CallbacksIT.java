package dev.holdfire.it.springai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.Script;
import dev.holdfire.it.turns.Script.Ask;
import dev.holdfire.it.turns.TurnCases;
import dev.holdfire.it.turns.Turns;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.springframework.ai.chat.client.advisor.StructuredOutputValidationAdvisor;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.support.ToolCallbacks;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.execution.ToolExecutionException;
import org.springframework.ai.tool.function.FunctionToolCallback;
import org.springframework.aop.framework.ProxyFactory;

/** What is particular to Spring AI. */
class CallbacksIT extends Turns {
  record Order(String title, @Incidental String reason) {}

  record User(String name, List<String> roles) {}

  class Personal {
    @Mutating
    @Tool
    String book(String title, ToolContext context) {
      return desk.tickets.send(title);
    }

    @Mutating
    @Tool
    String upload(String title) throws IOException {
      desk.tickets.send(title);
      throw new SocketTimeoutException("checked");
    }
  }

  class Ordering implements Function<Order, String> {
    @Mutating
    @Override
    public String apply(Order order) {
      return desk.tickets.send(order.title());
    }
  }

  static class Catalog {
    @ReadOnly
    String get(String title) {
      return title;
    }

    @ReadOnly
    String apply(String title) {
      return title;
    }
  }

  class Direct {
    @Tool(returnDirect = true)
    String file(String title) {
      return catchThrowable(() -> desk.createTicket(title, 1)) == null ? "filed" : "queued";
    }
  }

  @Override
  protected void turn(Script script, Object tools, String conversation) {
    turnWith(script, tools, Map.of());
  }

  @SuppressWarnings({"deprecation", "removal"}) // The one way that both versions have.
  private void turnWith(Script script, Object tools, Map<String, Object> context) {
    ToolCallback[] callbacks =
        tools instanceof ToolCallback one ? new ToolCallback[] {one} : ToolCallbacks.from(tools);
    assertThat(
            ScriptedModel.prompt(script, null)
                .toolCallbacks(callbacks)
                .toolContext(context)
                .call()
                .content())
        .isEqualTo("done");
  }

  private static ToolCallback function(String name, Function<Order, String> body) {
    return FunctionToolCallback.builder(name, body).inputType(Order.class).build();
  }

  private Ask order(String tool, String reason) {
    return new Ask(tool, "{'title':'" + title + "','reason':'" + reason + "'}");
  }

  @ForkedTest(bothWays = true)
  void plainValuesInAToolContextCountAndItsHistoryDoesNot() {
    desk.tickets.losingEveryAnswer();
    for (String user : List.of("ann", "bob", "ann")) {
      turnWith(
          Script.repeating(ask("book"), 2),
          new Personal(),
          Map.of("user", new User(user, List.of("admin")), "service", desk));
    }
    assertThat(desk.tickets.count()).isEqualTo(Fork.guarded() ? 2 : 6);
  }

  @ForkedTest(settings = TurnCases.RULES)
  void theScopeComesFromTheToolContext() {
    desk.tickets.losingEveryAnswer();
    for (String tenant : List.of("a", "b", "a")) {
      turnWith(Script.of(ticket("")), desk, Map.of("tenant", tenant));
    }
    assertThat(desk.tickets.count()).isEqualTo(2);
  }

  @ForkedTest(bothWays = true)
  void aFunctionIsHeldCautiously() {
    desk.tickets.losingAnswers(1);
    Script script = Script.of(order("note", "one"), order("note", "two"));
    turn(script, function("note", order -> desk.tickets.send(order.title())), null);
    assertThat(desk.tickets.count()).isEqualTo(oneOr(2));
    assertThat(script.told()).hasSize(2).allMatch(text -> text.contains(LOST) == Fork.guarded());
  }

  @ForkedTest(settings = TurnCases.RULES)
  void aContextThatAFunctionDoesNotReceiveDoesNotCount() {
    desk.tickets.losingEveryAnswer();
    for (String request : List.of("1", "2")) {
      turnWith(
          Script.of(order("ruled_order", "")),
          function("ruled_order", order -> desk.tickets.send(order.title())),
          Map.of("request", request));
    }
    assertThat(desk.tickets.count()).isOne();
    BiFunction<Order, ToolContext, String> personal =
        (order, context) -> desk.tickets.send(order.title());
    for (String user : List.of("ann", "bob", "ann")) {
      turnWith(
          Script.of(order("ruled_own", "")),
          FunctionToolCallback.builder("ruled_own", personal).inputType(Order.class).build(),
          Map.of("user", user));
    }
    assertThat(desk.tickets.count()).isEqualTo(3);
  }

  @ForkedTest
  void anAnnotatedFunctionIsOneInvocationUnderTheModelsName() {
    desk.tickets.losingAnswers(1);
    turn(Script.of(order("order_it", "")), function("order_it", new Ordering()), null);
    assertThat(Fork.log().lines().filter(line -> line.contains("attempt 1 failed")))
        .singleElement()
        .asString()
        .contains("order_it");
    assertThatThrownBy(() -> new Ordering().apply(new Order(title, "direct")))
        .isInstanceOf(RepeatBlockedException.class);
  }

  @ForkedTest
  @SuppressWarnings("unchecked")
  void anAnnotatedFunctionBehindAProxyGoesByTheModelsNameToo() {
    desk.tickets.losingAnswers(1);
    ProxyFactory proxies = new ProxyFactory(new Ordering());
    turn(
        Script.of(order("order_it", "")),
        function("order_it", (Function<Order, String>) proxies.getProxy()),
        null);
    assertThat(Fork.log().lines().filter(line -> line.contains("attempt 1 failed")))
        .singleElement()
        .asString()
        .contains("order_it");
  }

  @ForkedTest(bothWays = true, settings = TurnCases.RULES)
  void aFunctionIsNotTakenForAToolThatItCallsWithAFunctionsMethodName() {
    desk.tickets.losingEveryAnswer();
    Catalog catalog = new Catalog();
    turn(
        Script.repeating(order("ruled_refund", ""), 3),
        function(
            "ruled_refund", order -> desk.tickets.send(catalog.apply(catalog.get(order.title())))),
        null);
    assertThat(desk.tickets.count()).isEqualTo(oneOr(3));
  }

  @ForkedTest(bothWays = true)
  void aResultThatIsReturnedDirectlyIsTheToolsOwn() {
    desk.tickets.losingAnswers(1);
    assertThat(
            ScriptedModel.prompt(Script.of(ask("file")), null).tools(new Direct()).call().content())
        .isEqualTo("\"queued\"");
  }

  @ForkedTest
  void aDirectResultThatGoesToTheModelAfterAllTellsOfItsLostAnswer() {
    desk.tickets.losingAnswers(1);
    Script script = Script.of().then(ask("file"), ask("look_up"));
    assertThat(ScriptedModel.prompt(script, null).tools(new Direct(), desk).call().content())
        .isEqualTo("done");
    assertThat(script.told().get(0)).contains("queued", LOST);
  }

  @ForkedTest(bothWays = true)
  void aCallbackOfTheApplicationsOwnIsGuarded() {
    desk.tickets.losingAnswers(1);
    ToolCallback own =
        new ToolCallback() {
          @Override
          public ToolDefinition getToolDefinition() {
            return ToolDefinition.builder().name("own").description("d").inputSchema("{}").build();
          }

          @Override
          public String call(String json) {
            try {
              return desk.tickets.send(json);
            } catch (RuntimeException error) {
              throw new ToolExecutionException(getToolDefinition(), error);
            }
          }
        };
    turn(
        Script.of(
            new Ask("own", "{'a':1,'b':2}"),
            new Ask("own", "{'b':2, 'a':1}"),
            new Ask("own", "{'a':3}")),
        own,
        null);
    assertThat(desk.tickets.count()).isEqualTo(Fork.guarded() ? 2 : 3);
  }

  @ForkedTest(bothWays = true)
  void aCheckedErrorReachesTheCallerUnchanged() {
    assertThatThrownBy(() -> turn(Script.of(ask("upload")), new Personal(), null))
        .isInstanceOf(ToolExecutionException.class)
        .hasMessage("checked")
        .hasCauseInstanceOf(SocketTimeoutException.class);
  }

  @ForkedTest(bothWays = true, settings = TurnCases.RULES)
  void malformedArgumentsFailAsEverHoweverOften() {
    for (int i = 0; i < 5; i++) {
      Script script = Script.of(new Ask("ruled_order", "{'title':"));
      Throwable error =
          catchThrowable(() -> turn(script, function("ruled_order", Order::title), null));
      assertThat(error + " " + script.told())
          .containsIgnoringCase("json")
          .doesNotContain("invocation");
    }
  }

  @ForkedTest(bothWays = true)
  void aResponseThatTheApplicationExecutesAgainIsReplayed() {
    Prompt prompt =
        new Prompt(
            "go", ToolCallingChatOptions.builder().toolCallbacks(ToolCallbacks.from(desk)).build());
    AssistantMessage.ToolCall call =
        new AssistantMessage.ToolCall("call_0", "function", "create_ticket", ticket("").json());
    AssistantMessage message =
        AssistantMessage.builder().content("").toolCalls(List.of(call, call)).build();
    for (int i = 0; i < 2; i++) {
      ToolCallingManager.builder()
          .build()
          .executeToolCalls(prompt, new ChatResponse(List.of(new Generation(message))));
    }
    assertThat(desk.tickets.count()).isEqualTo(Fork.guarded() ? 2 : 4);
  }

  @ForkedTest(bothWays = true)
  void anAnswerThatFailsValidationDoesNotRepeatAWrite() {
    assertThat(validated(Script.of(ticket("")))).isEqualTo("done");
    assertThat(desk.tickets.count()).isEqualTo(Model.RUNS_TOOLS ? oneOr(4) : 1);
  }

  @ForkedTest(bothWays = true)
  void anAnswerThatFailsValidationAfterReadsIsAskedForAgain() {
    assertThat(validated(Script.of(ask("look_up")))).isEqualTo("done");
    assertThat(desk.lookUps.count()).isEqualTo(Model.RUNS_TOOLS ? 4 : 1);
  }

  private String validated(Script script) {
    return ScriptedModel.prompt(script, null)
        .tools(desk)
        .advisors(
            StructuredOutputValidationAdvisor.builder()
                .outputType(Order.class)
                .maxRepeatAttempts(3)
                .build())
        .call()
        .content();
  }
}
