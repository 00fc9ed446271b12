package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.turns.Script;
import dev.holdfire.it.turns.Turns;
import dev.langchain4j.agentic.Agent;
import dev.langchain4j.agentic.AgenticServices;
import dev.langchain4j.agentic.UntypedAgent;
import dev.langchain4j.agentic.agent.ErrorRecoveryResult;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.service.UserMessage;
import dev.langchain4j.service.V;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

public class AgenticIT extends Turns {
  private final AtomicInteger failuresLeft = new AtomicInteger(2);
  private final AtomicInteger handled = new AtomicInteger();

  private boolean isAsync;

  public interface Worker {
    @UserMessage("do {{task}}")
    @Agent("Does a task")
    String work(@V("task") String task);
  }

  /** The model's last answer fails, twice, and the handler always retries. */
  @Override
  protected void turn(Script script, Object tools, String conversation) {
    ChatModel model =
        new ScriptedModel(script) {
          @Override
          public ChatResponse doChat(ChatRequest request) {
            ChatResponse response = super.doChat(request);
            if (!response.aiMessage().hasToolExecutionRequests()
                && failuresLeft.getAndDecrement() > 0) {
              throw new IllegalStateException("overloaded");
            }
            return response;
          }
        };
    Worker worker =
        AgenticServices.agentBuilder(Worker.class)
            .chatModel(model)
            .tools(tools)
            .outputKey("answer")
            .async(isAsync)
            .build();
    UntypedAgent workflow =
        AgenticServices.sequenceBuilder()
            .subAgents(worker)
            .errorHandler(
                context -> {
                  handled.incrementAndGet();
                  return ErrorRecoveryResult.retry();
                })
            .outputKey("answer")
            .build();
    assertThat(workflow.invoke(Map.of("task", "it"))).isEqualTo("done");
  }

  @ForkedTest(bothWays = true)
  void anAgentIsNotRunAgainAfterItsWrite() {
    Throwable error = catchThrowable(() -> turn(Script.of(ticket(""))));
    assertThat(desk.tickets.count()).isEqualTo(oneOr(3));
    if (Fork.guarded()) {
      assertThat(error).hasRootCauseMessage("overloaded");
      assertThat(Fork.log()).contains("source=langchain4j-agentic");
    } else {
      assertThat(error).isNull();
    }
  }

  @ForkedTest(bothWays = true)
  void norIsAnAsyncOne() {
    isAsync = true;
    Throwable error = catchThrowable(() -> turn(Script.of(ticket(""))));
    assertThat(desk.tickets.count()).isEqualTo(oneOr(3));
    assertThat(error != null).isEqualTo(Fork.guarded());
  }

  @ForkedTest(bothWays = true)
  void anAgentThatOnlyReadOrUsedAnUnclassifiedToolIsRunAgain() {
    turn(Script.of(ask("look_up"), ask("add_note")));
    assertThat(desk.lookUps.count()).isEqualTo(3);
    assertThat(handled).hasValue(2);
  }

  @ForkedTest
  void aTurnThatTheLoopGuardEndedIsNotRunAgain() {
    desk.lookUps.losingEveryAnswer();
    assertEndsWithLimit(() -> turn(Script.repeating(ask("look_up"), Script.PATIENCE)));
    assertThat(desk.lookUps.count()).isEqualTo(3);
  }

  @ForkedTest(settings = "after-write=replay")
  void underReplayTheAgentRunsAgainAndGetsTheStoredResult() {
    assertThat(turn(Script.of(ticket("")))).containsExactly("#1", "#1", "#1");
  }
}
