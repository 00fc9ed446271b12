package dev.holdfire.it.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A workflow of one agent, whose error handler always retries. */
public abstract class Workflows extends Turns {
  /** Version 1.4 retries an agent only once. */
  static final int FAILURES =
      AgenticServices.class.getResource("AgenticServices.class").getPath().contains("agentic-1.4.")
          ? 1
          : 2;

  private final AtomicInteger failuresLeft = new AtomicInteger(FAILURES);
  final AtomicInteger handled = new AtomicInteger();

  boolean isAsync;

  public interface Worker {
    @UserMessage("do {{task}}")
    @Agent("Does a task")
    String work(@V("task") String task);
  }

  /** The model's last answer fails at first, and the handler always retries. */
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
    var builder =
        withOutput(AgenticServices.agentBuilder(Worker.class).chatModel(model).tools(tools));
    if (isAsync) {
      set(builder, "async", true);
    }
    Worker worker = builder.build();
    UntypedAgent workflow =
        withOutput(AgenticServices.sequenceBuilder())
            .subAgents(worker)
            .errorHandler(
                context -> {
                  handled.incrementAndGet();
                  return ErrorRecoveryResult.retry();
                })
            .build();
    assertThat(workflow.invoke(Map.of("task", "it"))).isEqualTo("done");
  }

  private static <B> B withOutput(B builder) {
    set(builder, "output(Key|Name)", "answer");
    return builder;
  }

  /** By reflection, because the builders differ from version to version. */
  private static void set(Object builder, String option, Object value) {
    Method setter =
        Arrays.stream(builder.getClass().getMethods())
            .filter(method -> method.getName().matches(option))
            .filter(
                method ->
                    method.getParameterCount() == 1 && method.getParameterTypes()[0] != Class.class)
            .findFirst()
            .orElseThrow();
    try {
      setter.invoke(builder, value);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
