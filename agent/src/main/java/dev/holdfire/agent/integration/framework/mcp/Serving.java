package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.engine.turn.Turn;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.framework.HostedServers;
import dev.holdfire.agent.integration.framework.LaterAttempt;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One {@code tools/call} that a server has taken, whose result is bound for a model. */
final class Serving<R> {
  private final Results<R> results;
  private final ToolDispatch dispatch;
  private final LaterAttempt attempt;

  /** The result types of one of the SDK's APIs. */
  interface Results<R> {
    Class<?> type();

    boolean isError(R result);

    boolean asksForInput(R result);

    String text(R result);

    R withText(R result, String more);

    R error(String text);
  }

  /** What was asked for, and of which server and handler. */
  record Asked(
      Object server,
      String tool,
      Tool.Kind hinted,
      Object handler,
      @Nullable Map<String, ?> arguments,
      @Nullable Map<String, ?> meta,
      Object context) {}

  Serving(Results<R> results, Turn session, Asked asked) {
    this.results = results;
    this.dispatch =
        session.only().dispatch(0, null, asked.tool, asked.meta == null ? Map.of() : asked.meta);
    Frame displaced = dispatch.resume();
    try {
      NamedTool tool =
          Installed.engine()
              .agents()
              .namedTool(
                  NamedTool.Description.ofMcpServer(
                      asked.tool,
                      HostedServers.originOf(asked.server),
                      asked.hinted,
                      asked.handler,
                      results.type()));
      this.attempt =
          new LaterAttempt(
              tool, asked.arguments, List.of(NamedTool.meta(asked.meta), asked.context));
    } finally {
      dispatch.restore(displaced);
    }
  }

  /** The whole answer if the handler is not to run, else null. */
  @Nullable Mono<R> withoutHandler() {
    Mono<R> answer = Monos.answer(attempt);
    return answer == null ? null : finish(answer);
  }

  <T> Mono<T> inside(Supplier<Mono<T>> work) {
    return Monos.inside(attempt.frame(), work);
  }

  void cancelled() {
    // A blocking handler goes on, and the dispatch stays open to hear how that ends.
    dispatch.unheard();
    attempt.cancelled();
  }

  Mono<R> finish(Mono<R> outcome) {
    return outcome
        .doOnSuccess(this::returned)
        .doOnError(attempt::failed)
        .doOnCancel(this::cancelled)
        .doOnTerminate(dispatch::end)
        .map(this::told)
        .onErrorResume(this::told);
  }

  private void returned(@Nullable R result) {
    if (result != null && results.asksForInput(result)) {
      attempt.didNotBegin();
    } else if (result != null && results.isError(result)) {
      attempt.returnedError(result, results.text(result));
    } else {
      attempt.returned(result);
    }
  }

  private R told(R result) {
    if (!dispatch.hasNews() || results.asksForInput(result)) {
      return result;
    }
    String text = results.text(result);
    String more = dispatch.textForModel(text).substring(text.isBlank() ? 0 : text.length()).strip();
    return more.isEmpty() ? result : results.withText(result, more);
  }

  /** A refusal is a tool error. Any other error stays the protocol error that it was. */
  private Mono<R> told(Throwable error) {
    if (dispatch.refusal() != null) {
      return Mono.just(results.error(dispatch.textForModel("")));
    }
    boolean hasOwnCode = error.getClass().getName().startsWith("io.modelcontextprotocol.");
    return Mono.error(
        hasOwnCode || !dispatch.hasNews()
            ? error
            : new RuntimeException(
                dispatch.textForModel(Objects.toString(error.getMessage(), "")), error));
  }
}
