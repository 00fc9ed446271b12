package dev.holdfire.agent.integration.framework.langchain4j;

import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.framework.langchain4j.turn.ServiceTurn;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.service.tool.ToolExecutionResult;
import dev.langchain4j.service.tool.ToolExecutor;
import dev.langchain4j.service.tool.ToolService;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/** Stands in for the executor of one tool call, inside the framework's error handling. */
final class ExecutionAdvice implements ToolExecutor {
  private static final ResultForm.Structured RESULTS = new ResultForm.Structured();

  private final ToolExecutor executor;
  private final Execution<ToolExecutionResult> execution;

  private ExecutionAdvice(
      ToolExecutor executor, ToolExecutionRequest call, InvocationContext invocation) {
    ToolDispatch dispatch =
        ServiceTurn.of(invocation.invocationId(), invocation.chatMemoryId(), null)
            .dispatch(call, call.id(), call.name(), parameters(invocation));
    this.executor = executor;
    this.execution = new Execution<>(executor, RESULTS, call, dispatch);
  }

  static final class Blocking {
    private Blocking() {}

    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments(@ToArgument(1))
    static ToolExecutor enter(
        @Advice.Argument(0) ToolExecutionRequest call,
        @Advice.Argument(1) ToolExecutor executor,
        @Advice.Argument(2) @Nullable InvocationContext invocation) {
      return invocation == null ? executor : new ExecutionAdvice(executor, call, invocation);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    @AssignReturned.ToReturned
    static @Nullable ToolExecutionResult exit(
        @Advice.Enter ToolExecutor entered, @Advice.Return @Nullable ToolExecutionResult result) {
      return entered instanceof ExecutionAdvice standIn ? standIn.finish(result) : result;
    }
  }

  static final class Async {
    private static final @Nullable Field DEFAULT_HANDLER = defaultHandler();

    private Async() {}

    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments(@ToArgument(1))
    static ToolExecutor enter(
        @Advice.Argument(0) ToolExecutionRequest call,
        @Advice.Argument(1) ToolExecutor executor,
        @Advice.Argument(2) @Nullable InvocationContext invocation) {
      return Blocking.enter(call, executor, invocation);
    }

    @Advice.OnMethodExit(inline = false)
    @AssignReturned.ToReturned
    @SuppressWarnings("FutureReturnValueIgnored") // The nested future is composed.
    static CompletableFuture<ToolExecutionResult> exit(
        @Advice.Enter ToolExecutor entered,
        @Advice.Argument(4) Object errorHandler,
        @Advice.Return CompletableFuture<ToolExecutionResult> future) {
      if (!(entered instanceof ExecutionAdvice standIn)) {
        return future;
      }
      // The default would fail the turn, and so hide the refusal from the model.
      boolean isDefault =
          DEFAULT_HANDLER != null
              && errorHandler.equals(Classes.read(DEFAULT_HANDLER, ToolService.class));
      return future
          .handle(
              (result, error) -> {
                RuntimeException refusal = standIn.execution.dispatch.refusal();
                boolean isHidden = error != null && isDefault && refusal != null;
                ToolExecutionResult answer =
                    standIn.finish(
                        refusal != null && isHidden
                            ? RESULTS.of(String.valueOf(refusal.getMessage()), true)
                            : result);
                return answer != null ? CompletableFuture.completedFuture(answer) : future;
              })
          .thenCompose(Function.identity());
    }

    private static @Nullable Field defaultHandler() {
      try {
        return Classes.open(
            ToolService.class.getDeclaredField("DEFAULT_ASYNC_TOOL_EXECUTION_ERROR_HANDLER"),
            ToolService.class);
      } catch (NoSuchFieldException renamed) {
        return null;
      }
    }
  }

  @Override
  public String execute(ToolExecutionRequest call, Object memoryId) {
    return executor.execute(call, memoryId);
  }

  @Override
  public ToolExecutionResult executeWithContext(
      ToolExecutionRequest call, InvocationContext invocation) {
    return execution
        .run(
            call,
            invocation,
            () -> CompletableFuture.completedFuture(executor.executeWithContext(call, invocation)))
        .join();
  }

  @Override
  public CompletableFuture<ToolExecutionResult> executeAsync(
      ToolExecutionRequest call, InvocationContext invocation) {
    return execution.run(call, invocation, () -> executor.executeAsync(call, invocation));
  }

  /** A null result is an error that the application's handler has let through. */
  private @Nullable ToolExecutionResult finish(@Nullable ToolExecutionResult result) {
    execution.end();
    return result == null || !execution.dispatch.hasNews()
        ? result
        : OwnResultAdvice.standingFor(result, RESULTS.forModel(result, execution.dispatch));
  }

  private static Map<String, ?> parameters(InvocationContext invocation) {
    return invocation.invocationParameters() == null
        ? Map.of()
        : invocation.invocationParameters().asMap();
  }
}
