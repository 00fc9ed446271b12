package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.integration.framework.LaterAttempt;
import dev.holdfire.agent.integration.framework.McpCall;
import dev.holdfire.agent.integration.reactive.reactor.ReactorType;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Runs the work of an attempt as a {@code Mono}. */
final class Monos {
  private Monos() {}

  /** What stands in for the work of an attempt that is replayed or refused, else null. */
  @SuppressWarnings("unchecked")
  static <R> @Nullable Mono<R> answer(LaterAttempt attempt) {
    CompletableFuture<?> answer = attempt.answer();
    try {
      return answer == null ? null : Mono.justOrEmpty((R) answer.join());
    } catch (CompletionException refused) {
      return Mono.error(Objects.requireNonNull(refused.getCause()));
    }
  }

  @SuppressWarnings("unchecked")
  static <R> Mono<R> inside(@Nullable Frame frame, Supplier<Mono<R>> work) {
    return (Mono<R>) ReactorType.MONO.around(frame, Mono.defer(work));
  }

  /** Runs a client's call. Call it at subscription. */
  static <R> Mono<R> send(
      LaterAttempt attempt,
      Function<McpCall, Mono<R>> work,
      BiConsumer<McpCall, @Nullable R> returned,
      BiConsumer<McpCall, Throwable> failed) {
    Mono<R> answer = answer(attempt);
    if (answer != null) {
      return answer;
    }
    McpCall sent = attempt.sendToServer();
    return inside(sent.frame(), () -> work.apply(sent))
        .doOnSuccess(result -> returned.accept(sent, result))
        .doOnError(error -> failed.accept(sent, error))
        .doOnCancel(sent::lost)
        .doOnCancel(attempt::cancelled)
        .doFinally(signal -> sent.end());
  }
}
