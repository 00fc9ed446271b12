package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.integration.Installed;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.CallToolOutcome;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.McpSchema.Content;
import io.modelcontextprotocol.modern.McpSchema.InputRequiredResult;
import io.modelcontextprotocol.modern.McpSchema.TextContent;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpAsyncTool;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import reactor.core.publisher.Mono;

/**
 * The server of the SDK's second API, which has no sessions. A handler may answer with a stream.
 */
final class ModernServerAdvice implements Serving.Results<CallToolOutcome> {
  private ModernServerAdvice() {}

  static McpAsyncTool.Handler handler(McpAsyncTool tool, Object feature) {
    return (context, request) ->
        Mono.defer(
            () -> {
              Serving.Asked asked =
                  new Serving.Asked(
                      feature,
                      request.name(),
                      ModernClientAdvice.kindOf(tool.definition()),
                      tool.definition(),
                      request.arguments(),
                      request.meta(),
                      context);
              Serving<CallToolOutcome> serving =
                  new Serving<>(
                      new ModernServerAdvice(), Installed.engine().agents().session(null), asked);
              Mono<CallToolOutcome> answer = serving.withoutHandler();
              return answer != null
                  ? answer.map(McpAsyncResponse::result)
                  : serve(serving, () -> tool.handler().call(context, request));
            });
  }

  private static Mono<McpAsyncResponse<CallToolOutcome>> serve(
      Serving<CallToolOutcome> serving, Supplier<Mono<McpAsyncResponse<CallToolOutcome>>> handler) {
    AtomicBoolean hasAnswered = new AtomicBoolean();
    return serving
        .inside(handler)
        .materialize()
        .doOnNext(signal -> hasAnswered.set(true))
        .doOnCancel(
            () -> {
              if (!hasAnswered.get()) {
                serving.cancelled();
              }
            })
        .flatMap(
            signal -> {
              if (signal.get() instanceof McpAsyncResponse.Streaming<CallToolOutcome> stream) {
                return Mono.just(
                    McpAsyncResponse.streaming(
                        notifier ->
                            serving.finish(serving.inside(() -> stream.body().run(notifier)))));
              }
              Mono<McpAsyncResponse<CallToolOutcome>> response = Mono.just(signal).dematerialize();
              return serving
                  .finish(
                      response.map(
                          whole -> ((McpAsyncResponse.Result<CallToolOutcome>) whole).result()))
                  .map(McpAsyncResponse::result);
            });
  }

  @Override
  public Class<?> type() {
    return CallToolResult.class;
  }

  @Override
  public boolean isError(CallToolOutcome outcome) {
    return outcome instanceof CallToolResult result && Boolean.TRUE.equals(result.isError());
  }

  @Override
  public boolean asksForInput(CallToolOutcome outcome) {
    return outcome instanceof InputRequiredResult;
  }

  @Override
  public String text(CallToolOutcome outcome) {
    return textOf((CallToolResult) outcome);
  }

  static String textOf(CallToolResult result) {
    return result.content().stream()
        .filter(TextContent.class::isInstance)
        .map(text -> ((TextContent) text).text())
        .collect(Collectors.joining("\n"));
  }

  @Override
  public CallToolOutcome withText(CallToolOutcome outcome, String more) {
    CallToolResult result = (CallToolResult) outcome;
    List<Content> contents = new ArrayList<>(result.content());
    contents.add(TextContent.builder(more).build());
    return new CallToolResult(
        contents, result.structuredContent(), result.isError(), result.resultType(), result.meta());
  }

  @Override
  public CallToolOutcome error(String text) {
    return CallToolResult.builder()
        .addContent(TextContent.builder(text).build())
        .isError(true)
        .build();
  }

  @Override
  public CallToolOutcome withMeta(CallToolOutcome outcome, String name, String value) {
    CallToolResult result = (CallToolResult) outcome;
    return new CallToolResult(
        result.content(),
        result.structuredContent(),
        result.isError(),
        result.resultType(),
        Serving.plus(result.meta(), name, value));
  }

  @Override
  public RuntimeException invalidParams(String message) {
    return McpException.invalidParams(message);
  }
}
