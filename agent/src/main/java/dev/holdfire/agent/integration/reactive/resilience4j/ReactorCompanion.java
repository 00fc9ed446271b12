package dev.holdfire.agent.integration.reactive.resilience4j;

import dev.holdfire.agent.integration.reactive.Retrying;
import dev.holdfire.agent.integration.reactive.reactor.MarkedRetry;
import reactor.util.retry.Retry;

/** Marks what {@code RetryOperator} gives to Reactor. */
final class ReactorCompanion {
  private ReactorCompanion() {}

  static Retry mark(Retry companion, Object unusedOperator) {
    return new Marked(companion);
  }

  private static final class Marked extends MarkedRetry implements Retrying.OfResilience4j {
    Marked(Retry companion) {
      super(companion);
    }
  }
}
