package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.CallToolOutcome;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.McpSchema.Content;
import io.modelcontextprotocol.modern.McpSchema.InputRequiredResult;
import io.modelcontextprotocol.modern.McpSchema.TextContent;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpAsyncTool;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The server of the SDK's second API, which has no sessions. A handler may answer with a stream.
 */
final class ModernServerAdvice implements Serving.Results<CallToolOutcome> {
  /** The reference is weak because a tool's arguments may hold the context. */
  private static final WeakIdentityMap<Object, WeakReference<Serving<CallToolOutcome>>> BY_CONTEXT =
      new WeakIdentityMap<>();

  private ModernServerAdvice() {}

  /** On the adapter through which the SDK runs every blocking handler. */
  static final class Blocking {
    private Blocking() {}

    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments(@ToArgument(1))
    static Callable<Object> enter(
        @Advice.Argument(0) Object context, @Advice.Argument(1) Callable<Object> handler) {
      WeakReference<Serving<CallToolOutcome>> known = BY_CONTEXT.get(context);
      Serving<CallToolOutcome> serving = known == null ? null : known.get();
      return serving == null ? handler : () -> serving.blocking(handler, Blocking::outcomeOf);
    }

    private static @Nullable CallToolOutcome outcomeOf(@Nullable Object answer) {
      Object whole = answer instanceof McpSyncResponse.Result<?> single ? single.result() : answer;
      return whole instanceof CallToolOutcome outcome ? outcome : null;
    }
  }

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
              BY_CONTEXT.put(context, new WeakReference<>(serving));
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
