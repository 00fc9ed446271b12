package dev.holdfire.agent.integration.reactive.resilience4j;

import dev.holdfire.agent.integration.reactive.Retrying;
import io.reactivex.rxjava3.functions.Function;

/** Marks what {@code RetryTransformer} gives to RxJava. */
final class RxCompanion {
  private RxCompanion() {}

  static Function<Object, Object> mark(Function<Object, Object> handler, Object unusedOperator) {
    return new Marked(handler);
  }

  private record Marked(Function<Object, Object> handler)
      implements Function<Object, Object>, Retrying.OfResilience4j {
    @Override
    public Object apply(Object errors) throws Throwable {
      return handler.apply(errors);
    }
  }
}
