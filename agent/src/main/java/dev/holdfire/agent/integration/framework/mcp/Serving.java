package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.engine.served.McpIncoming;
import dev.holdfire.agent.engine.served.Problem;
import dev.holdfire.agent.engine.served.ServedRequest;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.engine.turn.Turn;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.framework.HostedServers;
import dev.holdfire.agent.integration.framework.LaterAttempt;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One {@code tools/call} that a server has taken, whose result is bound for a model. */
final class Serving<R> {
  private final Results<R> results;
  private final @Nullable ServedRequest request;
  private final ToolDispatch dispatch;
  private final LaterAttempt attempt;
  private boolean isInBlockingHandler;
  private boolean isCancelled;

  /** The result types of one of the SDK's APIs. */
  interface Results<R> {
    Class<?> type();

    boolean isError(R result);

    boolean asksForInput(R result);

    String text(R result);

    R withText(R result, String more);

    R error(String text);

    R withMeta(R result, String name, String value);

    /** The protocol's error for a request that is at fault itself. */
    RuntimeException invalidParams(String message);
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
    Map<String, ?> meta = asked.meta == null ? Map.of() : asked.meta;
    Object context = List.of(NamedTool.meta(asked.meta), asked.context);
    Supplier<NamedTool> tool = () -> toolOf(asked, results.type());
    this.request =
        McpIncoming.begin(
            Installed.engine().serving(),
            asked.tool,
            meta,
            () -> tool.get().arguments(null, context));
    Supplier<ToolDispatch> begin = () -> session.only().dispatch(0, null, asked.tool, meta);
    this.dispatch = request == null ? begin.get() : Frames.call(request.frame(), begin);
    Frame displaced = dispatch.resume();
    try {
      this.attempt = new LaterAttempt(tool.get(), asked.arguments, context);
    } finally {
      dispatch.restore(displaced);
    }
  }

  private static NamedTool toolOf(Asked asked, Class<?> resultType) {
    String origin = HostedServers.originOf(asked.server);
    return Installed.engine()
        .agents()
        .namedTool(
            NamedTool.Description.ofMcpServer(
                asked.tool, origin, asked.hinted, asked.handler, resultType));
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
    synchronized (this) {
      isCancelled = true;
      if (isInBlockingHandler) {
        return;
      }
    }
    attempt.cancelled();
    endRequest(true);
  }

  /** Runs a blocking handler, whose result the SDK drops if the request is cancelled meanwhile. */
  <T> T blocking(Callable<T> handler, Function<T, @Nullable R> resultOf) throws Exception {
    synchronized (this) {
      isInBlockingHandler = true;
    }
    R result = null;
    try {
      T answer = handler.call();
      result = resultOf.apply(answer);
      return answer;
    } finally {
      boolean isDropped;
      synchronized (this) {
        isInBlockingHandler = false;
        isDropped = isCancelled;
      }
      if (isDropped && result != null) {
        returned(result);
      } else if (isDropped) {
        attempt.cancelled();
      }
    }
  }

  Mono<R> finish(Mono<R> outcome) {
    return CancellationAdvice.onCancellation(outcome, dispatch::unheard)
        .doOnSuccess(this::returned)
        .doOnError(this::failed)
        .doOnCancel(this::cancelled)
        .doOnTerminate(dispatch::end)
        .map(this::told)
        .onErrorResume(this::told)
        .flatMap(this::markedIfRefused);
  }

  private void returned(@Nullable R result) {
    if (result != null && results.asksForInput(result)) {
      attempt.didNotBegin();
    } else if (result != null && results.isError(result)) {
      attempt.returnedError(result, results.text(result));
    } else {
      attempt.returned(result);
    }
    endRequest(result != null && !results.asksForInput(result) && !results.isError(result));
  }

  private void failed(Throwable error) {
    attempt.failed(error);
    endRequest(false);
  }

  private void endRequest(boolean isSuccess) {
    if (request != null) {
      request.end(isSuccess);
    }
  }

  /** A bad key is the request's own fault, and no model could put it right. */
  private Mono<R> markedIfRefused(R result) {
    Problem problem =
        results.isError(result) ? Installed.engine().serving().problemOf(dispatch.refusal()) : null;
    if (problem == null) {
      return Mono.just(result);
    }
    return problem.status() == 400
        ? Mono.error(results.invalidParams(problem.detail()))
        : Mono.just(results.withMeta(result, Wire.META_REFUSAL, problem.refusal()));
  }

  static Map<String, Object> plus(@Nullable Map<String, Object> meta, String name, String value) {
    Map<String, Object> more = meta == null ? new HashMap<>() : new HashMap<>(meta);
    more.put(name, value);
    return more;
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
