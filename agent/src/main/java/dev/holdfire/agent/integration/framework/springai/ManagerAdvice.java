package dev.holdfire.agent.integration.framework.springai;

import dev.holdfire.agent.engine.call.Entered;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.engine.turn.Turn;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.framework.Receivers;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.model.tool.ToolExecutionResult;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.execution.ToolExecutionException;
import org.springframework.ai.tool.execution.ToolExecutionExceptionProcessor;
import org.springframework.ai.tool.function.FunctionToolCallback;
import org.springframework.ai.tool.method.MethodToolCallback;

/** The tool calls of one model response, which the manager runs in order on one thread. */
final class ManagerAdvice {
  private static final ThreadLocal<@Nullable ManagerAdvice> CURRENT = new ThreadLocal<>();
  private static final Set<String> MCP_CALLBACKS =
      Set.of(
          "org.springframework.ai.mcp.SyncMcpToolCallback",
          "org.springframework.ai.mcp.AsyncMcpToolCallback");

  private final @Nullable ManagerAdvice outer;
  private final Turn.Response response;
  private final List<AssistantMessage.ToolCall> calls;
  private boolean goesToModel;
  private int next;
  private @Nullable Running running;

  private record Running(
      ToolDispatch dispatch, ToolCallback callback, String json, boolean goesToModel) {
    String name() {
      return callback.getToolDefinition().name();
    }

    /** A result that is returned directly is bound for the application. */
    @Nullable String forModel(@Nullable String text) {
      return !dispatch.hasNews() || !goesToModel
          ? text
          : dispatch.textForModel(text == null ? "" : text);
    }
  }

  private ManagerAdvice(Prompt prompt, ChatResponse whole, AssistantMessage message) {
    this.outer = CURRENT.get();
    this.response =
        turnOf(prompt.getInstructions()).response(whole.getMetadata().getId(), whole, message);
    this.calls = message.getToolCalls();
    this.goesToModel = asksForOrdinaryTool(prompt, calls);
  }

  /** A response's results are returned directly only if all of its tools say so. */
  private static boolean asksForOrdinaryTool(Prompt prompt, List<AssistantMessage.ToolCall> calls) {
    if (!(prompt.getOptions() instanceof ToolCallingChatOptions options)) {
      return false;
    }
    return Objects.requireNonNullElse(options.getToolCallbacks(), List.<ToolCallback>of()).stream()
        .filter(
            tool ->
                calls.stream()
                    .anyMatch(call -> call.name().equals(tool.getToolDefinition().name())))
        .anyMatch(tool -> !tool.getToolMetadata().returnDirect());
  }

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Object enter(
      @Advice.Argument(0) @Nullable Prompt prompt,
      @Advice.Argument(1) @Nullable ChatResponse response) {
    if (prompt == null || response == null) {
      return null;
    }
    for (Generation choice : response.getResults()) {
      if (choice.getOutput().hasToolCalls()) {
        CURRENT.set(new ManagerAdvice(prompt, response, choice.getOutput()));
        return CURRENT.get();
      }
    }
    return null;
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object entered, @Advice.Return @Nullable ToolExecutionResult result) {
    if (entered instanceof ManagerAdvice batch) {
      CURRENT.set(batch.outer);
      List<Message> history = result == null ? List.of() : result.conversationHistory();
      if (!history.isEmpty()
          && history.get(history.size() - 1) instanceof ToolResponseMessage last) {
        last.getResponses().stream()
            .limit(1)
            .forEach(first -> Turns.responded(first, batch.response.turn()));
      }
    }
  }

  static @Nullable String call(
      ToolCallback callback, String json, ToolContext context, Object manager) {
    Running running = Objects.requireNonNull(CURRENT.get()).begin(callback, json, context);
    String text;
    Frame displaced = running.dispatch.resume();
    try {
      text =
          isGuardedFurtherIn(callback, running.dispatch)
              ? callback.call(json, context)
              : callNamed(running, context);
    } catch (RuntimeException error) {
      finish(running.dispatch, displaced);
      throw error;
    } catch (Error error) {
      running.dispatch.restore(displaced);
      running.dispatch.end();
      throw error;
    }
    finish(running.dispatch, displaced);
    return running.forModel(text);
  }

  static @Nullable String process(
      ToolExecutionExceptionProcessor processor, ToolExecutionException error, Object manager) {
    Running failed = Objects.requireNonNull(Objects.requireNonNull(CURRENT.get()).running);
    return failed.forModel(processor.process(error));
  }

  /** A function callback is guarded here, so that arguments which do not parse are no attempt. */
  static @Nullable Object apply(
      BiFunction<@Nullable Object, @Nullable Object, @Nullable Object> function,
      @Nullable Object input,
      @Nullable Object context,
      Object callback) {
    ManagerAdvice batch = CURRENT.get();
    Running running = batch == null ? null : batch.running;
    if (running == null
        || !running.callback.equals(callback)
        || ToolDispatch.directlyAround(Frames.capture()) != running.dispatch) {
      return function.apply(input, context);
    }
    boolean takesContext = !isAdapter(function);
    expectFunction(running.dispatch, function);
    NamedTool tool =
        Installed.engine()
            .agents()
            .namedTool(
                NamedTool.Description.callback(running.name(), callback, Object.class, false));
    return tool.call(
        tool.namesArguments() ? running.json : new Object[] {input},
        takesContext ? context : null,
        () -> function.apply(input, context));
  }

  /** The builder adapts each function that takes no context with lambdas of its own. */
  private static boolean isAdapter(Object function) {
    return function.getClass().getName().startsWith(FunctionToolCallback.class.getName());
  }

  private static void expectFunction(ToolDispatch dispatch, Object adapted) {
    Object function = adapted;
    Class<?> type = BiFunction.class;
    while (isAdapter(function)) {
      Field captured = Classes.fields(function.getClass()).get(0);
      type = captured.getType();
      function = Objects.requireNonNull(Classes.read(captured, function));
    }
    String method = type == Supplier.class ? "get" : type == Consumer.class ? "accept" : "apply";
    dispatch.expectMethod(function.getClass(), method);
  }

  private Running begin(ToolCallback callback, String json, ToolContext context) {
    String name = callback.getToolDefinition().name();
    // The manager's own limits may have passed over some calls.
    int index = next;
    while (index < calls.size() && !calls.get(index).name().equals(name)) {
      index++;
    }
    index = index < calls.size() ? index : Math.min(next, calls.size() - 1);
    next = index + 1;
    goesToModel |= !callback.getToolMetadata().returnDirect();
    running =
        new Running(
            response.dispatch(index, calls.get(index).id(), name, context.getContext()),
            callback,
            json,
            goesToModel);
    return running;
  }

  private static boolean isGuardedFurtherIn(ToolCallback callback, ToolDispatch dispatch) {
    if (callback instanceof MethodToolCallback
        && Classes.readField(callback, "toolMethod") instanceof Method method) {
      Receivers.expect(dispatch, Classes.readField(callback, "toolObject"), method);
      return method.isAnnotationPresent(org.springframework.ai.tool.annotation.Tool.class);
    }
    return callback instanceof FunctionToolCallback
        || MCP_CALLBACKS.contains(callback.getClass().getName());
  }

  private static @Nullable String callNamed(Running running, ToolContext context) {
    NamedTool tool =
        Installed.engine()
            .agents()
            .namedTool(
                NamedTool.Description.callback(
                    running.name(), running.callback, String.class, false));
    Entered entered;
    try {
      entered = tool.enter(running.json, context);
    } catch (RuntimeException refusal) {
      throw new ToolExecutionException(running.callback.getToolDefinition(), refusal);
    }
    return (String)
        tool.run(
            entered,
            () -> running.callback.call(running.json, context),
            error ->
                error instanceof ToolExecutionException && error.getCause() != null
                    ? error.getCause()
                    : error);
  }

  /** Thrown from here, the limit passes the exception processor by, and ends the turn. */
  private static void finish(ToolDispatch dispatch, @Nullable Frame displaced) {
    dispatch.restore(displaced);
    dispatch.end();
    RuntimeException limit = dispatch.endsTurnWith();
    if (limit != null) {
      throw limit;
    }
  }

  /** The turn goes on if the prompt has its last tool responses, after the question. */
  private static Turn turnOf(List<Message> history) {
    for (int i = history.size() - 1; i >= 0; i--) {
      Message message = history.get(i);
      if (message instanceof UserMessage) {
        return Exchange.beginTurn(message);
      }
      Turn turn =
          message instanceof ToolResponseMessage tools && !tools.getResponses().isEmpty()
              ? Turns.continuedFrom(tools.getResponses().get(0))
              : null;
      if (turn != null) {
        return turn;
      }
    }
    return Exchange.beginTurn(null);
  }
}
