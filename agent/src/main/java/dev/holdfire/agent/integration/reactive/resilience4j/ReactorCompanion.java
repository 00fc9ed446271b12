package dev.holdfire.agent.integration.reactive.resilience4j;

import dev.holdfire.agent.integration.reactive.Retrying;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.util.retry.Retry;

/** Marks what {@code RetryOperator} gives to Reactor. */
final class ReactorCompanion {
  private ReactorCompanion() {}

  static Retry mark(Retry companion, Object unusedOperator) {
    return new Marked(companion);
  }

  private static final class Marked extends Retry implements Retrying.OfResilience4j {
    private final Retry companion;

    Marked(Retry companion) {
      super(companion.retryContext());
      this.companion = companion;
    }

    @Override
    public Publisher<?> generateCompanion(Flux<RetrySignal> signals) {
      return companion.generateCompanion(signals);
    }
  }
}
