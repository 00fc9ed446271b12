package dev.holdfire.agent.integration.reactive.resilience4j;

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

  static long onResult(AsyncContext<Object> context, Object result, Object unusedOperator) {
    return Execution.decideOnItem(context, () -> context.onResult(result));
  }
}
