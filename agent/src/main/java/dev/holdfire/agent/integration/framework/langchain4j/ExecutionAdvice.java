package dev.holdfire.agent.integration.framework.langchain4j;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Entered;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.framework.Receivers;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.exception.ToolArgumentsException;
import dev.langchain4j.exception.ToolExecutionException;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.service.tool.DefaultToolExecutor;
import dev.langchain4j.service.tool.ToolExecutionResult;
import dev.langchain4j.service.tool.ToolExecutor;
import dev.langchain4j.service.tool.ToolService;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/** Stands in for the executor of one tool call, inside the framework's error handling. */
final class ExecutionAdvice implements ToolExecutor {
  private final ToolExecutor executor;
  private final ToolDispatch request;

  private ExecutionAdvice(
      ToolExecutor executor, ToolExecutionRequest call, InvocationContext invocation) {
    this.executor = executor;
    this.request =
        ServiceTurn.of(invocation.invocationId(), invocation.chatMemoryId(), null)
            .request(call, call.id(), call.name(), parameters(invocation));
    Compensations.executing(call, request);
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
      return entered instanceof ExecutionAdvice execution ? execution.finish(result) : result;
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
      if (!(entered instanceof ExecutionAdvice execution)) {
        return future;
      }
      // The default would fail the turn, and so hide the refusal from the model.
      boolean isDefault =
          DEFAULT_HANDLER != null
              && errorHandler.equals(Classes.read(DEFAULT_HANDLER, ToolService.class));
      return future
          .handle(
              (result, error) -> {
                RuntimeException refusal = execution.request.refusal();
                boolean isHidden = error != null && isDefault && refusal != null;
                ToolExecutionResult answer =
                    execution.finish(
                        refusal != null && isHidden
                            ? textResult(refusal.getMessage(), true)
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
    return run(
            call,
            invocation,
            () -> CompletableFuture.completedFuture(executor.executeWithContext(call, invocation)))
        .join();
  }

  @Override
  public CompletableFuture<ToolExecutionResult> executeAsync(
      ToolExecutionRequest call, InvocationContext invocation) {
    return run(call, invocation, () -> executor.executeAsync(call, invocation));
  }

  private CompletableFuture<ToolExecutionResult> run(
      ToolExecutionRequest call,
      InvocationContext invocation,
      Supplier<CompletableFuture<ToolExecutionResult>> body) {
    Frame displaced = request.resume();
    try {
      return isGuardedFurtherIn() ? body.get() : runNamed(call, invocation, body);
    } finally {
      request.restore(displaced);
    }
  }

  private boolean isGuardedFurtherIn() {
    if (executor instanceof DefaultToolExecutor
        && Classes.readField(executor, "originalMethod") instanceof Method method) {
      Receivers.expect(request, Classes.readField(executor, "object"), method);
      return method.isAnnotationPresent(dev.langchain4j.agent.tool.Tool.class);
    }
    return executor.getClass().getName().equals("dev.langchain4j.mcp.McpToolExecutor");
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private CompletableFuture<ToolExecutionResult> runNamed(
      ToolExecutionRequest call,
      InvocationContext invocation,
      Supplier<CompletableFuture<ToolExecutionResult>> body) {
    NamedTool tool =
        Installed.engine()
            .agents()
            .namedTool(NamedTool.Description.callback(call.name(), executor, String.class, true));
    Entered entered = tool.enter(call.arguments(), invocation);
    if (entered instanceof Entered.Answer answer
        && answer.value() instanceof CompletableFuture<?> given) {
      try {
        return CompletableFuture.completedFuture(textResult((String) given.join(), false));
      } catch (CompletionException refused) {
        throw new ToolExecutionException(refused.getCause());
      }
    }
    if (!(entered instanceof Call running)) {
      return body.get();
    }
    CompletableFuture<@Nullable Object> text = new CompletableFuture<>();
    try {
      return body.get().whenComplete((result, error) -> report(running, result, error, text));
    } catch (RuntimeException | Error error) {
      report(running, null, error, text);
      throw error;
    } finally {
      tool.exit(running, text, null);
    }
  }

  /** A result that is not one text is handed over whole, and so is not replayed. */
  private static void report(
      Call call,
      @Nullable ToolExecutionResult result,
      @Nullable Throwable thrown,
      CompletableFuture<@Nullable Object> text) {
    Throwable error =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    if (error instanceof ToolArgumentsException) {
      call.report(Outcome.NOT_APPLIED);
    }
    if (error != null) {
      text.completeExceptionally(
          error instanceof ToolExecutionException && error.getCause() != null
              ? error.getCause()
              : error);
      return;
    }
    if (result != null && result.isError()) {
      NamedTool.failedSoftly(call);
    }
    String only = result == null ? null : onlyText(result);
    text.complete(only != null ? only : result);
  }

  /** A null result is an error that the application's handler has let through. */
  private @Nullable ToolExecutionResult finish(@Nullable ToolExecutionResult result) {
    request.end();
    RuntimeException limit = request.endsTurnWith();
    if (limit != null) {
      throw limit;
    }
    if (result == null || !request.hasNews()) {
      return result;
    }
    List<Content> contents = new ArrayList<>(result.resultContents());
    String text = onlyText(result);
    if (text != null) {
      contents.clear();
    }
    contents.add(TextContent.from(request.textForModel(text == null ? "" : text)));
    return ToolExecutionResult.builder()
        .isError(result.isError())
        .result(result.result())
        .attributes(result.attributes())
        .resultContents(contents)
        .build();
  }

  private static @Nullable String onlyText(ToolExecutionResult result) {
    List<Content> contents = result.resultContents();
    return contents.size() == 1 && contents.get(0) instanceof TextContent only ? only.text() : null;
  }

  private static ToolExecutionResult textResult(@Nullable String text, boolean isError) {
    return ToolExecutionResult.builder().isError(isError).resultText(String.valueOf(text)).build();
  }

  private static Map<String, ?> parameters(InvocationContext invocation) {
    return invocation.invocationParameters() == null
        ? Map.of()
        : invocation.invocationParameters().asMap();
  }
}
