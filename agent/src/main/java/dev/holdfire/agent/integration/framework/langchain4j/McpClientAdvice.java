package dev.holdfire.agent.integration.framework.langchain4j;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Entered;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.exception.ToolArgumentsException;
import dev.langchain4j.exception.ToolExecutionException;
import dev.langchain4j.mcp.protocol.McpInitializeResult;
import dev.langchain4j.service.tool.ToolExecutionResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import org.jspecify.annotations.Nullable;

/** One {@code tools/call}. */
final class McpClientAdvice {
  private static final WeakIdentityMap<Object, Map<String, Tool.Kind>> HINTS =
      new WeakIdentityMap<>();
  private static final ThreadLocal<@Nullable McpClientAdvice> CURRENT = new ThreadLocal<>();

  private final @Nullable McpClientAdvice outer = CURRENT.get();
  private final NamedTool tool;
  private final Call call;
  private @Nullable Throwable loss;

  private McpClientAdvice(NamedTool tool, Call call) {
    this.tool = tool;
    this.call = call;
  }

  static final class Listed {
    private Listed() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object client, @Advice.Return List<ToolSpecification> tools) {
      Map<String, Tool.Kind> kinds = new HashMap<>();
      for (ToolSpecification listed : tools) {
        Map<String, Object> hints = listed.metadata();
        kinds.put(
            listed.name(),
            NamedTool.kindOfHints(
                hints.get("readOnlyHint"),
                hints.get("idempotentHint"),
                hints.get("destructiveHint")));
      }
      HINTS.put(client, kinds);
    }
  }

  /** Gives a result in place of the call, or the call that runs, or null. */
  @Advice.OnMethodEnter(inline = false, skipOn = ToolExecutionResult.class)
  static @Nullable Object enter(
      @Advice.This Object client, @Advice.Argument(0) ToolExecutionRequest request) {
    Tool.Kind hinted =
        Objects.requireNonNullElse(HINTS.get(client), Map.<String, Tool.Kind>of())
            .getOrDefault(request.name(), Tool.Kind.UNCLASSIFIED);
    NamedTool tool =
        Installed.engine()
            .agents()
            .namedTool(
                NamedTool.Description.ofMcpClient(
                    request.name(), serverName(client), hinted, client, String.class, false));
    Entered entered;
    try {
      entered = tool.enter(request.arguments(), null);
    } catch (RuntimeException refusal) {
      // As the client reports any error of a tool.
      throw new ToolExecutionException(refusal.getMessage(), refusal);
    }
    if (entered instanceof Call call) {
      CURRENT.set(new McpClientAdvice(tool, call));
      return CURRENT.get();
    }
    return entered instanceof Entered.Answer replay
        ? ToolExecutionResult.builder().resultText(String.valueOf(replay.value())).build()
        : null;
  }

  /** Whatever ends the wait without an answer has lost it. */
  static Object await(CompletableFuture<?> answer, long time, TimeUnit unit, Object client)
      throws ExecutionException, InterruptedException, TimeoutException {
    try {
      return answer.get(time, unit);
    } catch (ExecutionException | InterruptedException | TimeoutException error) {
      McpClientAdvice running = CURRENT.get();
      if (running != null) {
        running.loss =
            error instanceof ExecutionException && error.getCause() != null
                ? error.getCause()
                : error;
        NamedTool.lost(running.call, running.loss);
      }
      throw error;
    }
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  @AssignReturned.ToReturned
  static @Nullable ToolExecutionResult exit(
      @Advice.Enter @Nullable Object entered,
      @Advice.Return @Nullable ToolExecutionResult result,
      @Advice.Thrown @Nullable Throwable error) {
    if (entered instanceof McpClientAdvice running) {
      CURRENT.set(running.outer);
      if (error instanceof ToolArgumentsException) {
        running.call.report(Outcome.NOT_APPLIED);
      }
      running.tool.exit(
          running.call,
          result == null ? null : text(result),
          running.loss != null ? running.loss : error);
    }
    return entered instanceof ToolExecutionResult replayed ? replayed : result;
  }

  private static Object text(ToolExecutionResult result) {
    List<Content> contents = result.resultContents();
    return contents.size() == 1 && contents.get(0) instanceof TextContent only
        ? only.text()
        : result;
  }

  private static @Nullable String serverName(Object client) {
    return Classes.readField(client, "initializeResult") instanceof McpInitializeResult known
            && known.getResult().getServerInfo() != null
        ? known.getResult().getServerInfo().getName()
        : null;
  }
}
