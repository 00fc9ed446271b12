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
import dev.langchain4j.exception.ToolArgumentsException;
import dev.langchain4j.exception.ToolExecutionException;
import dev.langchain4j.service.tool.DefaultToolExecutor;
import dev.langchain4j.service.tool.ToolExecutor;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One tool call of a model, from the framework's executor to the answer. */
final class Execution<R> {
  private static final String QUARKUS_EXECUTOR =
      "io.quarkiverse.langchain4j.runtime.tool.QuarkusToolExecutor";

  final ToolDispatch dispatch;
  private final ToolExecutor executor;
  private final ResultForm<R> form;

  Execution(
      ToolExecutor executor, ResultForm<R> form, ToolExecutionRequest call, ToolDispatch dispatch) {
    this.executor = executor;
    this.form = form;
    this.dispatch = dispatch;
    Compensations.executing(call, dispatch);
  }

  /** The context is what the executor gets beside the call. */
  CompletableFuture<R> run(
      ToolExecutionRequest call, @Nullable Object context, Supplier<CompletableFuture<R>> body) {
    Frame displaced = dispatch.resume();
    try {
      return isGuardedFurtherIn() ? body.get() : runNamed(call, context, body);
    } finally {
      dispatch.restore(displaced);
    }
  }

  /** Throws the error that ends the turn, if there is one. */
  void end() {
    dispatch.end();
    RuntimeException limit = dispatch.endsTurnWith();
    if (limit != null) {
      throw limit;
    }
  }

  private boolean isGuardedFurtherIn() {
    if (executor instanceof DefaultToolExecutor
        && Classes.readField(executor, "originalMethod") instanceof Method method) {
      Receivers.expect(dispatch, Classes.readField(executor, "object"), method);
      return method.isAnnotationPresent(dev.langchain4j.agent.tool.Tool.class);
    }
    if (Classes.descendsFrom(executor.getClass(), QUARKUS_EXECUTOR::equals)) {
      Object context = Objects.requireNonNull(Classes.readField(executor, "context"));
      if (Classes.readField(context, "methodName") instanceof String method) {
        Object receiver = Objects.requireNonNull(Classes.readField(context, "tool"));
        dispatch.expectMethod(receiver.getClass(), method);
      }
      return true;
    }
    return executor.getClass().getName().equals("dev.langchain4j.mcp.McpToolExecutor");
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private CompletableFuture<R> runNamed(
      ToolExecutionRequest call, @Nullable Object context, Supplier<CompletableFuture<R>> body) {
    NamedTool tool =
        Installed.engine()
            .agents()
            .namedTool(NamedTool.Description.callback(call.name(), executor, String.class, true));
    Entered entered = tool.enter(call.arguments(), context);
    if (entered instanceof Entered.Answer answer
        && answer.value() instanceof CompletableFuture<?> given) {
      try {
        return CompletableFuture.completedFuture(form.of(String.valueOf(given.join()), false));
      } catch (CompletionException refused) {
        throw new ToolExecutionException(refused.getCause());
      }
    }
    if (!(entered instanceof Call running)) {
      return body.get();
    }
    CompletableFuture<@Nullable Object> end = new CompletableFuture<>();
    try {
      return body.get().whenComplete((result, error) -> report(running, result, error, end));
    } catch (RuntimeException | Error error) {
      report(running, null, error, end);
      throw error;
    } finally {
      tool.exit(running, end, null);
    }
  }

  private void report(
      Call call,
      @Nullable R result,
      @Nullable Throwable thrown,
      CompletableFuture<@Nullable Object> end) {
    Throwable error =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    if (error instanceof ToolArgumentsException) {
      call.report(Outcome.NOT_APPLIED);
    }
    if (error != null) {
      end.completeExceptionally(
          error instanceof ToolExecutionException && error.getCause() != null
              ? error.getCause()
              : error);
      return;
    }
    if (result != null && form.isError(result)) {
      NamedTool.failedSoftly(call);
    }
    end.complete(form.stored(result));
  }
}
