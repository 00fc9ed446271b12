package dev.holdfire.agent.integration.reactive.kotlin;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.integration.Installed;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlin.jvm.functions.Function4;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.flow.FlowCollector;
import kotlinx.coroutines.flow.FlowKt;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import org.jspecify.annotations.Nullable;

/** Builds the operator anew for each collection, with a source and a predicate that report. */
final class FlowRetryAdvice {
  private static final ThreadLocal<@Nullable RetryLoop> DECIDING = new ThreadLocal<>();

  private FlowRetryAdvice() {}

  @Advice.OnMethodExit(inline = false)
  @AssignReturned.ToReturned
  static @Nullable Flow<Object> exit(
      @Advice.Argument(0) Flow<Object> source,
      @Advice.Argument(1)
          Function4<FlowCollector<Object>, Throwable, Long, Continuation<? super Boolean>, Object>
              predicate) {
    return source instanceof Attempts ? null : new Retried(source, predicate);
  }

  /** The loop whose predicate this thread has just called. */
  static @Nullable RetryLoop deciding() {
    return DECIDING.get();
  }

  private record Retried(
      Flow<Object> source,
      Function4<FlowCollector<Object>, Throwable, Long, Continuation<? super Boolean>, Object>
          predicate)
      implements Flow<Object> {
    @Override
    public @Nullable Object collect(
        FlowCollector<? super Object> collector, Continuation<? super Unit> caller) {
      boolean isResilience4j = predicate.getClass().getName().startsWith("io.github.resilience4j.");
      RetryLoop loop = Installed.engine().retry(isResilience4j ? "resilience4j" : "kotlin-flow");
      Flow<Object> operator =
          FlowKt.retryWhen(
              new Attempts(loop, source),
              (emitter, error, retries, asker) -> decide(loop, emitter, error, retries, asker));
      return new LoopEnd(caller, loop)
          .call(loop.surroundings(), own -> operator.collect(collector, own));
    }

    /** Only the predicate knows whether it would retry, or would rather give a fallback. */
    @SuppressWarnings("unchecked")
    private @Nullable Object decide(
        RetryLoop loop,
        FlowCollector<?> emitter,
        Throwable error,
        Long retries,
        Continuation<?> asker) {
      // That is how Resilience4j retries a result, which has been decided on already.
      if (!error.getClass().getName().endsWith(".RetryDueToResultException")) {
        loop.attemptEnded(error);
      }
      Crossing decision =
          new Crossing(asker, loop.surroundings()) {
            @Override
            @Nullable Object ended(@Nullable Object wouldRetry) {
              if (Boolean.TRUE.equals(wouldRetry)) {
                return loop.mayRetry();
              }
              return wouldRetry;
            }
          };
      RetryLoop outer = DECIDING.get();
      DECIDING.set(loop);
      try {
        return decision.call(
            loop.surroundings(),
            own -> predicate.invoke((FlowCollector<Object>) emitter, error, retries, own));
      } finally {
        DECIDING.set(outer);
      }
    }
  }

  /** Each collection of it is an attempt, and what is done with its items is outside. */
  private record Attempts(RetryLoop loop, Flow<Object> source) implements Flow<Object> {
    @Override
    public @Nullable Object collect(
        FlowCollector<? super Object> collector, Continuation<? super Unit> caller) {
      FlowCollector<Object> outside =
          (item, emitter) ->
              new Crossing(emitter, Frames.current())
                  .call(loop.surroundings(), own -> collector.emit(item, own));
      return new Crossing(caller, loop.surroundings())
          .call(loop.nextAttempt(), own -> source.collect(outside, own));
    }
  }
}
