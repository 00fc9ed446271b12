package dev.holdfire.agent.integration.framework.adk;

import com.google.adk.tools.BaseTool;
import com.google.adk.tools.FunctionTool;
import com.google.adk.tools.ToolContext;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.framework.LaterAttempt;
import dev.holdfire.agent.integration.framework.Receivers;
import dev.holdfire.agent.integration.reactive.rxjava.RxType;
import io.reactivex.rxjava3.core.Single;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;

/**
 * One tool call. A function tool swallows its method's error, so that is watched for further in.
 */
final class ToolAdvice {
  private static final ThreadLocal<@Nullable ToolAdvice> STARTING = new ThreadLocal<>();
  private static final WeakIdentityMap<ToolContext, ToolDispatch> REQUESTS =
      new WeakIdentityMap<>();

  private volatile boolean wasInvoked;
  private volatile @Nullable Throwable swallowed;

  private ToolAdvice() {}

  /** Adds to what the model is told, after the application's callbacks have seen the result. */
  static final class Responding {
    private Responding() {}

    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments(@ToArgument(1))
    static @Nullable Map<String, Object> enter(
        @Advice.Argument(1) @Nullable Map<String, Object> response,
        @Advice.Argument(2) ToolContext context) {
      ToolDispatch dispatch = REQUESTS.remove(context);
      // Such a response ends the turn, and is bound for the application.
      boolean isFinal = context.actions().skipSummarization().orElse(false);
      if (dispatch == null || !dispatch.hasNews() || isFinal) {
        return response;
      }
      Map<String, Object> told = new LinkedHashMap<>(response == null ? Map.of() : response);
      String key =
          told.get("error") instanceof String
              ? "error"
              : "error".equals(told.get("status")) && told.get("message") instanceof String
                  ? "message"
                  : "warning";
      told.put(key, dispatch.textForModel(Objects.toString(told.get(key), "")));
      return told;
    }
  }

  static Single<Map<String, Object>> runAsync(
      BaseTool tool, Map<String, Object> arguments, ToolContext context, Object unused) {
    ToolDispatch dispatch = TurnAdvice.dispatch(tool.name(), context);
    if (dispatch == null) {
      return tool.runAsync(arguments, context);
    }
    REQUESTS.put(context, dispatch);
    boolean isMcp = tool.getClass().getName().startsWith("com.google.adk.tools.mcp.");
    return inside(
            dispatch,
            () ->
                isMcp
                    ? tool.runAsync(arguments, context)
                    : new ToolAdvice().attempt(dispatch, tool, arguments, context))
        .doOnDispose(dispatch::end)
        .materialize()
        .flatMap(ending -> finish(dispatch, ending.getValue(), ending.getError()));
  }

  static @Nullable Object invoke(
      Method method, @Nullable Object target, Object[] arguments, Object tool)
      throws IllegalAccessException, InvocationTargetException {
    ToolAdvice starting = STARTING.get();
    STARTING.remove();
    if (starting == null) {
      return method.invoke(target, arguments);
    }
    starting.wasInvoked = true;
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException error) {
      starting.swallowed = error.getCause();
      throw error;
    }
  }

  @SuppressWarnings("unchecked")
  private Single<Map<String, Object>> attempt(
      ToolDispatch dispatch, BaseTool tool, Map<String, Object> arguments, ToolContext context) {
    Method method = tool instanceof FunctionTool function ? function.func() : null;
    if (method == null) {
      dispatch.expectMethod(tool.getClass(), "runAsync");
    } else {
      Receivers.expect(dispatch, Classes.readField(tool, "instance"), method);
    }
    boolean takesContext =
        method == null || Arrays.asList(method.getParameterTypes()).contains(ToolContext.class);
    NamedTool named =
        Installed.engine()
            .agents()
            .namedTool(NamedTool.Description.callback(tool.name(), tool, Map.class, true));
    LaterAttempt attempt = new LaterAttempt(named, arguments, takesContext ? context : null);
    CompletableFuture<?> answer = attempt.answer();
    if (answer != null) {
      try {
        return Single.just((Map<String, Object>) answer.join());
      } catch (CompletionException refused) {
        return Single.error(Objects.requireNonNull(refused.getCause()));
      }
    }
    return inside(attempt.frame(), () -> start(tool, arguments, context))
        .doOnSuccess(result -> returned(attempt, result, method != null))
        .doOnError(attempt::failed)
        .doOnDispose(attempt::cancelled);
  }

  private Single<Map<String, Object>> start(
      BaseTool tool, Map<String, Object> arguments, ToolContext context) {
    STARTING.set(this);
    try {
      return tool.runAsync(arguments, context);
    } finally {
      STARTING.remove();
    }
  }

  /** Bad arguments, or a wish for confirmation, keep a function tool from its method. */
  private void returned(LaterAttempt attempt, Map<String, Object> result, boolean hasMethod) {
    Throwable error = swallowed;
    if (error != null) {
      attempt.failed(error);
    } else if (hasMethod && !wasInvoked) {
      attempt.didNotBegin();
    } else {
      attempt.returned(result);
    }
  }

  private static Single<Map<String, Object>> finish(
      ToolDispatch dispatch, @Nullable Map<String, Object> result, @Nullable Throwable error) {
    dispatch.end();
    RuntimeException limit = dispatch.endsTurnWith();
    if (limit != null) {
      return Single.error(limit);
    }
    if (error != null && dispatch.refusal() != null) {
      return Single.just(Map.of("status", "error", "message", dispatch.textForModel("")));
    }
    return error != null ? Single.error(error) : Single.just(Objects.requireNonNull(result));
  }

  @SuppressWarnings("unchecked")
  private static Single<Map<String, Object>> inside(
      @Nullable Frame frame, Supplier<Single<Map<String, Object>>> work) {
    return (Single<Map<String, Object>>) RxType.SINGLE.around(frame, Single.defer(work::get));
  }
}
