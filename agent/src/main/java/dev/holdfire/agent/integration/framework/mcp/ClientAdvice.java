package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.engine.policy.McpAnswers;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.framework.LaterAttempt;
import dev.holdfire.agent.integration.framework.McpAddresses;
import dev.holdfire.agent.integration.framework.McpCall;
import dev.holdfire.agent.integration.framework.McpHints;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ListToolsResult;
import io.modelcontextprotocol.spec.McpSchema.ToolAnnotations;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Each subscription to a client's {@code callTool} is an attempt. */
final class ClientAdvice {
  /** The requests that this advice has made, of the application's and Holdfire's entries. */
  private static final WeakIdentityMap<CallToolRequest, Boolean> KEYED = new WeakIdentityMap<>();

  private ClientAdvice() {}

  static final class Listed {
    private Listed() {}

    @Advice.OnMethodExit(inline = false)
    @AssignReturned.ToReturned
    static Mono<ListToolsResult> exit(
        @Advice.This McpAsyncClient client, @Advice.Return Mono<ListToolsResult> listing) {
      return UpkeepAdvice.around(listing, true)
          .doOnNext(
              page -> {
                for (McpSchema.Tool tool :
                    Objects.requireNonNullElse(page.tools(), List.<McpSchema.Tool>of())) {
                  if (tool.name() != null) {
                    McpHints.listed(client, serverOf(client), tool.name(), kindOf(tool));
                  }
                }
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

  /** A client that connects on demand does so first, because connecting is no attempt. */
  @Advice.OnMethodExit(inline = false)
  @AssignReturned.ToReturned
  static Mono<CallToolResult> exit(
      @Advice.This McpAsyncClient client,
      @Advice.Argument(0) @Nullable CallToolRequest request,
      @Advice.Return Mono<CallToolResult> call) {
    if (request == null || request.name() == null || KEYED.remove(request) != null) {
      return call;
    }
    return Mono.defer(
        () ->
            client.isInitialized()
                ? attempt(client, request, call)
                : client
                    .initialize()
                    .then(Monos.inside(Frames.capture(), () -> attempt(client, request, call))));
  }

  private static Mono<CallToolResult> attempt(
      McpAsyncClient client, CallToolRequest request, Mono<CallToolResult> call) {
    String server = serverOf(client);
    Tool.Kind hinted = McpHints.of(client, server, request.name());
    NamedTool tool =
        Installed.engine()
            .agents()
            .namedTool(
                NamedTool.Description.ofMcpClient(
                    request.name(), server, hinted, client, CallToolResult.class, true));
    LaterAttempt attempt =
        new LaterAttempt(tool, request.arguments(), NamedTool.meta(request.meta()));
    return Monos.send(
        attempt,
        sent -> withMeta(sent.meta(request.meta()), client, request, call),
        (sent, result) -> returned(attempt, sent, result),
        (sent, error) -> failed(attempt, sent, error));
  }

  private static Mono<CallToolResult> withMeta(
      @Nullable Map<String, Object> meta,
      McpAsyncClient client,
      CallToolRequest request,
      Mono<CallToolResult> call) {
    if (meta == null) {
      return call;
    }
    CallToolRequest keyed = new CallToolRequest(request.name(), request.arguments(), meta);
    KEYED.put(keyed, true);
    return client.callTool(keyed);
  }

  private static void returned(
      LaterAttempt attempt, McpCall sent, @Nullable CallToolResult result) {
    if (result != null && Boolean.TRUE.equals(result.isError())) {
      sent.returnedError(result.meta() == null ? null : result.meta().get(Wire.META_REFUSAL));
      attempt.returnedError(result, ServerAdvice.textOf(result));
    } else {
      sent.succeeded();
      attempt.returned(result);
    }
  }

  private static void failed(LaterAttempt attempt, McpCall sent, Throwable error) {
    if (error.getClass().getSimpleName().equals("McpTransportSessionNotFoundException")) {
      sent.didNotBegin();
      attempt.didNotBegin();
      McpCall.wasNoAttempt();
    } else if (error instanceof McpError answer && answer.getJsonRpcError() != null) {
      sent.answeredWithError(McpAnswers.turnsAway(error));
      attempt.failed(error);
    } else if (sent.failedHarmlessly(error) || error instanceof IllegalArgumentException) {
      attempt.failed(error);
    } else {
      attempt.lost(error);
    }
  }

  private static String serverOf(McpAsyncClient client) {
    return McpAddresses.serverOf(Objects.requireNonNull(Classes.readField(client, "transport")));
  }
}
