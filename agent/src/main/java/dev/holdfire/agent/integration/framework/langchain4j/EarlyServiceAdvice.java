package dev.holdfire.agent.integration.framework.langchain4j;

import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.integration.framework.langchain4j.turn.ServiceTurn;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.service.tool.ToolExecutor;
import dev.langchain4j.service.tool.ToolServiceContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/**
 * LangChain4j 1.4 and 1.5 have no invocation id and no events. There each turn gets its own copy of
 * the service's executors, which carry the turn to whichever thread runs them.
 */
final class EarlyServiceAdvice {
  private static final ThreadLocal<@Nullable ServiceTurn> LOOPING = new ThreadLocal<>();

  private EarlyServiceAdvice() {}

  private record InTurn(ToolExecutor executor, ServiceTurn turn) implements ToolExecutor {
    @Override
    public String execute(ToolExecutionRequest call, Object memoryId) {
      return executor.execute(call, memoryId);
    }
  }

  static final class Begin {
    private Begin() {}

    @Advice.OnMethodExit(inline = false)
    @AssignReturned.ToReturned
    @SuppressWarnings("deprecation") // These versions have no builder.
    static ToolServiceContext exit(
        @Advice.This Object service,
        @Advice.Argument(0) @Nullable Object memoryId,
        @Advice.Return ToolServiceContext tools) {
      if (tools.toolExecutors().isEmpty()) {
        return tools;
      }
      ServiceTurn turn = ServiceTurn.of(null, memoryId, service);
      Map<String, ToolExecutor> executors = new HashMap<>(tools.toolExecutors());
      executors.replaceAll((name, executor) -> new InTurn(executor, turn));
      return new ToolServiceContext(tools.toolSpecifications(), executors);
    }
  }

  /** On a blocking service's loop, which reads the message of each response once. */
  static final class Loop {
    private Loop() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.Argument(6) Map<String, ToolExecutor> executors) {
      ServiceTurn outer = LOOPING.get();
      LOOPING.set(turnOf(executors));
      return outer;
    }

    static AiMessage aiMessage(ChatResponse response, Object service) {
      TurnAdvice.answered(LOOPING.get(), response);
      return response.aiMessage();
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object outer, @Advice.Thrown @Nullable Throwable error) {
      if (error != null) {
        TurnAdvice.failed(LOOPING.get());
      }
      LOOPING.set((ServiceTurn) outer);
    }
  }

  /** A streaming service makes one handler for each request to the model. */
  static final class Asked {
    private Asked() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.FieldValue("toolExecutors") Map<String, ToolExecutor> executors) {
      TurnAdvice.asked(turnOf(executors));
    }
  }

  static final class Answered {
    private Answered() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(
        @Advice.FieldValue("toolExecutors") Map<String, ToolExecutor> executors,
        @Advice.Argument(0) ChatResponse response) {
      TurnAdvice.answered(turnOf(executors), response);
    }
  }

  static final class Failed {
    private Failed() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.FieldValue("toolExecutors") Map<String, ToolExecutor> executors) {
      TurnAdvice.failed(turnOf(executors));
    }
  }

  /** Stands in for the executor of one tool call, inside the framework's error handling. */
  private record StandIn(ToolExecutor executor, Execution<String> execution)
      implements ToolExecutor {
    @Override
    public String execute(ToolExecutionRequest call, Object memoryId) {
      return execution
          .run(
              call,
              memoryId,
              () -> CompletableFuture.completedFuture(executor.execute(call, memoryId)))
          .join();
    }
  }

  static final class Executing {
    private Executing() {}

    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments(@ToArgument(1))
    static @Nullable ToolExecutor enter(
        @Advice.Argument(0) ToolExecutionRequest call,
        @Advice.Argument(1) @Nullable ToolExecutor executor) {
      if (!(executor instanceof InTurn own)) {
        return executor;
      }
      ToolDispatch dispatch = own.turn.dispatch(call, call.id(), call.name(), Map.of());
      return new StandIn(
          own.executor, new Execution<>(own.executor, new ResultForm.Text(), call, dispatch));
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    @AssignReturned.ToReturned
    static @Nullable ToolExecutionResultMessage exit(
        @Advice.Enter @Nullable ToolExecutor entered,
        @Advice.Return @Nullable ToolExecutionResultMessage result) {
      if (!(entered instanceof StandIn standIn)) {
        return result;
      }
      standIn.execution.end();
      ToolDispatch dispatch = standIn.execution.dispatch;
      if (result == null || !dispatch.hasNews()) {
        return result;
      }
      String own = Objects.toString(result.text(), "");
      String text = OwnResultAdvice.standingFor(own, dispatch.textForModel(own));
      return ToolExecutionResultMessage.from(result.id(), result.toolName(), text);
    }
  }

  private static @Nullable ServiceTurn turnOf(Map<String, ToolExecutor> executors) {
    return executors.values().stream().findAny().orElse(null) instanceof InTurn own
        ? own.turn
        : null;
  }
}
