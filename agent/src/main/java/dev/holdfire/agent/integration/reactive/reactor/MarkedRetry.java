package dev.holdfire.agent.integration.reactive.reactor;

import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.util.retry.Retry;

/** A library's companion, unchanged, in a class that says whose it is. */
public abstract class MarkedRetry extends Retry {
  private final Retry companion;

  protected MarkedRetry(Retry companion) {
    super(companion.retryContext());
    this.companion = companion;
  }

  @Override
  public final Publisher<?> generateCompanion(Flux<RetrySignal> signals) {
    return companion.generateCompanion(signals);
  }
}
