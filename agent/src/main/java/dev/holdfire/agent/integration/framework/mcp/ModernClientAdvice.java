package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.engine.policy.McpAnswers;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.framework.LaterAttempt;
import dev.holdfire.agent.integration.framework.McpAddresses;
import dev.holdfire.agent.integration.framework.McpCall;
import dev.holdfire.agent.integration.framework.McpHints;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.CallToolRequest;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.McpSchema.InputRequiredResult;
import io.modelcontextprotocol.modern.McpSchema.ListToolsResult;
import io.modelcontextprotocol.modern.McpSchema.ToolAnnotations;
import io.modelcontextprotocol.modern.client.McpResponseLostException;
import io.modelcontextprotocol.modern.client.McpTimeoutException;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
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

  /** Gives all the rounds of a call its key. */
  static final class Built {
    private Built() {}

    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments(@ToArgument(value = 2, typing = Assigner.Typing.DYNAMIC))
    @SuppressWarnings("unchecked")
    static Object enter(@Advice.Argument(2) Object settings) {
      Map<String, Object> meta =
          McpCall.metaOfCurrent((Map<String, ?>) Classes.readField(settings, "meta"));
      if (meta == null) {
        return settings;
      }
      Class<?> type = settings.getClass();
      try {
        return Classes.open(type.getDeclaredMethod("withMeta", Map.class), type)
            .invoke(settings, meta);
      } catch (ReflectiveOperationException fault) {
        throw new LinkageError(type.getName() + " takes no _meta", fault);
      }
    }
  }

  static final class Blocking {
    private final LaterAttempt attempt;
    private final Object transport;
    private final boolean wasClosed;
    private final McpCall sent;
    private final @Nullable Frame displaced;

    private Blocking(LaterAttempt attempt, Object transport) {
      this.attempt = attempt;
      this.transport = transport;
      this.wasClosed = isClosed(transport);
      this.sent = attempt.sendToServer();
      this.displaced = Frames.resume(sent.frame());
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
        return answer == null ? new Blocking(attempt, transportOf(client)) : answer.join();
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
      running.sent.end();
      if (error != null) {
        failed(running.attempt, running.sent, running.transport, running.wasClosed, error);
      } else {
        returned(running.attempt, running.sent, result);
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
            Object transport = transportOf(client);
            boolean wasClosed = isClosed(transport);
            return Monos.send(
                attempt,
                sent -> call,
                (sent, result) -> returned(attempt, sent, result),
                (sent, error) -> failed(attempt, sent, transport, wasClosed, error));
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
    return McpAddresses.serverOf(transportOf(client));
  }

  private static Object transportOf(Object client) {
    Object sender = Objects.requireNonNull(Classes.readField(client, "sender"));
    return Objects.requireNonNull(Classes.readField(sender, "transport"));
  }

  /** Once its process has ended, it never sends again. */
  private static boolean isClosed(Object transport) {
    return transport instanceof StdioMcpClientTransport
        && Objects.equals(Classes.readField(transport, "connected"), false);
  }

  private static void returned(LaterAttempt attempt, McpCall sent, @Nullable Object result) {
    if (result instanceof InputRequiredResult) {
      sent.didNotBegin();
      attempt.didNotBegin();
    } else if (result instanceof CallToolResult answer && Boolean.TRUE.equals(answer.isError())) {
      sent.returnedError(answer.meta() == null ? null : answer.meta().get(Wire.META_REFUSAL));
      attempt.returnedError(answer, ModernServerAdvice.textOf(answer));
    } else {
      sent.succeeded();
      attempt.returned(result);
    }
  }

  private static void failed(
      LaterAttempt attempt, McpCall sent, Object transport, boolean wasClosed, Throwable error) {
    // Over standard streams, the only HTTP requests are those of the handlers of input.
    boolean mayBeOfHttp =
        !(transport instanceof StdioMcpClientTransport || error instanceof McpTimeoutException);
    if (wasClosed) {
      sent.neverSent();
    } else if (McpAnswers.turnsAway(error)) {
      sent.answeredWithError(true);
    } else if (!mayBeOfHttp || !sent.failedHarmlessly(error)) {
      sent.lost();
      if (error instanceof McpResponseLostException) {
        attempt.lost(error);
        return;
      }
    }
    attempt.failed(error);
  }
}
