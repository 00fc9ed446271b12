package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.engine.turn.Turn;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import io.modelcontextprotocol.server.McpAsyncServerExchange;
import io.modelcontextprotocol.server.McpServerFeatures;
import io.modelcontextprotocol.server.McpStatelessServerFeatures;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Content;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import reactor.core.publisher.Mono;

/** Stands in front of the handler of each tool, once the server has checked the arguments. */
final class ServerAdvice implements Serving.Results<CallToolResult> {
  private static final int MAX_SESSIONS = 10_000;
  private static final WeakIdentityMap<Object, Turn> WITHOUT_ID = new WeakIdentityMap<>();

  /**
   * Over HTTP each request has an exchange of its own. One that is pushed out loses only its
   * counts.
   */
  private static final Map<String, Turn> BY_ID = new LinkedHashMap<>();

  private ServerAdvice() {}

  static BiFunction<McpAsyncServerExchange, CallToolRequest, Mono<CallToolResult>> handler(
      McpServerFeatures.AsyncToolSpecification tool, Object server) {
    return (exchange, request) ->
        Mono.defer(
            () ->
                serve(
                    server,
                    sessionOf(exchange),
                    tool.tool(),
                    tool.callHandler(),
                    exchange,
                    request));
  }

  static <C> BiFunction<C, CallToolRequest, Mono<CallToolResult>> statelessHandler(
      McpStatelessServerFeatures.AsyncToolSpecification tool, Object server) {
    @SuppressWarnings("unchecked")
    var handler = (BiFunction<C, CallToolRequest, Mono<CallToolResult>>) tool.callHandler();
    return (context, request) ->
        Mono.defer(
            () ->
                serve(
                    server,
                    Installed.engine().agents().session(null),
                    tool.tool(),
                    handler,
                    context,
                    request));
  }

  private static <C> Mono<CallToolResult> serve(
      Object server,
      Turn session,
      McpSchema.Tool tool,
      BiFunction<C, CallToolRequest, Mono<CallToolResult>> handler,
      C context,
      CallToolRequest request) {
    Serving<CallToolResult> serving =
        new Serving<>(
            new ServerAdvice(),
            session,
            new Serving.Asked(
                server,
                tool.name(),
                ClientAdvice.kindOf(tool),
                handler,
                request.arguments(),
                request.meta(),
                context));
    Mono<CallToolResult> answer = serving.withoutHandler();
    return answer != null
        ? answer
        : serving.finish(serving.inside(() -> handler.apply(context, request)));
  }

  private static Turn sessionOf(McpAsyncServerExchange exchange) {
    String id = exchange.sessionId();
    if (id == null) {
      Object session = Classes.readField(exchange, "session");
      return WITHOUT_ID.computeIfAbsent(
          session != null ? session : exchange, () -> Installed.engine().agents().session(null));
    }
    Turn fresh = Installed.engine().agents().session(id);
    synchronized (BY_ID) {
      if (BY_ID.size() == MAX_SESSIONS && !BY_ID.containsKey(id)) {
        BY_ID.remove(BY_ID.keySet().iterator().next());
      }
      return BY_ID.computeIfAbsent(id, unused -> fresh);
    }
  }

  @Override
  public Class<?> type() {
    return CallToolResult.class;
  }

  @Override
  public boolean isError(CallToolResult result) {
    return Boolean.TRUE.equals(result.isError());
  }

  /** In this API a handler asks for input while it runs. */
  @Override
  public boolean asksForInput(CallToolResult result) {
    return false;
  }

  @Override
  public String text(CallToolResult result) {
    return textOf(result);
  }

  static String textOf(CallToolResult result) {
    return contents(result).stream()
        .filter(TextContent.class::isInstance)
        .map(text -> ((TextContent) text).text())
        .collect(Collectors.joining("\n"));
  }

  @Override
  public CallToolResult withText(CallToolResult result, String more) {
    List<Content> contents = new ArrayList<>(contents(result));
    // Some clients show a model only the first text.
    if (!contents.isEmpty() && contents.get(0) instanceof TextContent first) {
      contents.set(
          0, new TextContent(first.annotations(), first.text() + "\n\n" + more, first.meta()));
    } else {
      contents.add(new TextContent(null, more, null));
    }
    return new CallToolResult(
        contents, result.isError(), result.structuredContent(), result.meta());
  }

  @Override
  public CallToolResult error(String text) {
    return CallToolResult.builder().addTextContent(text).isError(true).build();
  }

  @Override
  public CallToolResult withMeta(CallToolResult result, String name, String value) {
    return new CallToolResult(
        result.content(),
        result.isError(),
        result.structuredContent(),
        Serving.plus(result.meta(), name, value));
  }

  @Override
  public RuntimeException invalidParams(String message) {
    return McpError.builder(McpSchema.ErrorCodes.INVALID_PARAMS).message(message).build();
  }

  private static List<Content> contents(CallToolResult result) {
    return Objects.requireNonNullElse(result.content(), List.of());
  }
}
