package dev.holdfire.agent.integration.reactive.resilience4j;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.retry.RetryLoop;
import dev.holdfire.agent.integration.reactive.Retrying;
import dev.holdfire.agent.integration.retry.resilience4j.Execution;
import io.github.resilience4j.retry.Retry.AsyncContext;

/** Says which subscription an operator's context is being asked about. */
final class DecisionAdvice {
  private DecisionAdvice() {}

  static long onError(AsyncContext<?> context, Throwable error, Object unusedOperator) {
    RetryLoop loop = Retrying.deciding();
    return loop == null
        ? context.onError(error)
        : Execution.decideFor(loop, context, () -> context.onError(error));
  }

  /** A result is judged on its way out of the attempt. */
  static long onResult(AsyncContext<Object> context, Object result, Object unusedOperator) {
    RetryLoop loop = RetryLoop.current();
    if (loop == null) {
      return context.onResult(result);
    }
    return Frames.call(
        loop.surroundings(),
        () -> Execution.decideFor(loop, context, () -> context.onResult(result)));
  }
}
