package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.framework.LaterAttempt;
import dev.holdfire.agent.integration.framework.McpAddresses;
import dev.holdfire.agent.integration.framework.McpHints;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.CallToolRequest;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.McpSchema.InputRequiredResult;
import io.modelcontextprotocol.modern.McpSchema.ListToolsResult;
import io.modelcontextprotocol.modern.McpSchema.ToolAnnotations;
import io.modelcontextprotocol.modern.client.McpResponseLostException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The clients of the SDK's second API. All the rounds in which a tool asks for input are one
 * attempt.
 */
final class ModernClientAdvice {
  private ModernClientAdvice() {}

  static final class Listed {
    private Listed() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object client, @Advice.Argument(0) ListToolsResult page) {
      String server = serverOf(client);
      page.tools().forEach(tool -> McpHints.listed(client, server, tool.name(), kindOf(tool)));
    }
  }

  static final class Spawned {
    private Spawned() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object transport, @Advice.Argument(0) Object builder) {
      Object parameters = Classes.readField(builder, "serverParameters");
      if (parameters != null) {
        McpAddresses.started(transport, parameters);
      }
    }
  }

  static final class Blocking {
    private final LaterAttempt attempt;
    private final @Nullable Frame displaced;

    private Blocking(LaterAttempt attempt) {
      this.attempt = attempt;
      this.displaced = Frames.resume(attempt.frame());
    }

    @Advice.OnMethodEnter(inline = false, skipOn = CallToolResult.class)
    static @Nullable Object enter(
        @Advice.FieldValue(value = "requests", typing = Assigner.Typing.DYNAMIC) Object client,
        @Advice.Argument(1) Object request,
        @Advice.Argument(2) Object settings,
        @Advice.Argument(3) McpSchema.@Nullable Tool listed) {
      LaterAttempt attempt = begin(client, (CallToolRequest) request, settings, listed);
      CompletableFuture<?> answer = attempt.answer();
      try {
        return answer == null ? new Blocking(attempt) : answer.join();
      } catch (CompletionException refused) {
        throw (RuntimeException) Objects.requireNonNull(refused.getCause());
      }
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    @AssignReturned.ToReturned(typing = Assigner.Typing.DYNAMIC)
    static @Nullable Object exit(
        @Advice.Enter Object entered,
        @Advice.Return @Nullable Object result,
        @Advice.Thrown @Nullable Throwable error) {
      if (!(entered instanceof Blocking running)) {
        return entered;
      }
      Frames.restore(running.displaced);
      if (error != null) {
        failed(running.attempt, error);
      } else {
        returned(running.attempt, result);
      }
      return result;
    }
  }

  static final class Reactive {
    private Reactive() {}

    @Advice.OnMethodExit(inline = false)
    @AssignReturned.ToReturned
    static Mono<Object> exit(
        @Advice.FieldValue(value = "requests", typing = Assigner.Typing.DYNAMIC) Object client,
        @Advice.Argument(1) Object request,
        @Advice.Argument(2) Object settings,
        @Advice.Argument(3) McpSchema.@Nullable Tool listed,
        @Advice.Return Mono<Object> call) {
      return Mono.defer(
          () -> {
            LaterAttempt attempt = begin(client, (CallToolRequest) request, settings, listed);
            return Monos.run(
                attempt,
                call,
                result -> returned(attempt, result),
                error -> failed(attempt, error));
          });
    }
  }

  static Tool.Kind kindOf(McpSchema.Tool tool) {
    ToolAnnotations hints = tool.annotations();
    return hints == null
        ? Tool.Kind.UNCLASSIFIED
        : NamedTool.kindOfHints(
            hints.readOnlyHint(), hints.idempotentHint(), hints.destructiveHint());
  }

  private static LaterAttempt begin(
      Object client, CallToolRequest request, Object settings, McpSchema.@Nullable Tool listed) {
    String server = serverOf(client);
    Tool.Kind hinted =
        listed != null ? kindOf(listed) : McpHints.of(client, server, request.name());
    NamedTool tool =
        Installed.engine()
            .agents()
            .namedTool(
                NamedTool.Description.ofMcpClient(
                    request.name(), server, hinted, client, CallToolResult.class, true));
    return new LaterAttempt(
        tool, request.arguments(), NamedTool.meta((Map<?, ?>) Classes.readField(settings, "meta")));
  }

  private static String serverOf(Object client) {
    Object sender = Objects.requireNonNull(Classes.readField(client, "sender"));
    return McpAddresses.serverOf(Objects.requireNonNull(Classes.readField(sender, "transport")));
  }

  private static void returned(LaterAttempt attempt, @Nullable Object result) {
    if (result instanceof InputRequiredResult) {
      attempt.didNotBegin();
    } else {
      attempt.returned(
          result, result instanceof CallToolResult answer && Boolean.TRUE.equals(answer.isError()));
    }
  }

  private static void failed(LaterAttempt attempt, Throwable error) {
    if (error instanceof McpResponseLostException) {
      attempt.lost(error);
    } else {
      attempt.failed(error);
    }
  }
}
