package dev.holdfire.it.tenant;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.FarSide;
import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Blocking and lazy tools, and the places in a pipeline from which they can be called. */
final class Bank {
  final FarSide payments = new FarSide();

  enum Route {
    MONO_TOOL,
    FLUX_TOOL,
    MONO_TOOL_AFTER_A_TIMER,
    BLOCKING_TOOL,
    BLOCKING_TOOL_ON_A_WORKER,
    BLOCKING_TOOL_AFTER_A_TIMER
  }

  /** The key may be null. */
  Mono<String> pay(Route route, String bill, String key) {
    Mono<Long> timer = Mono.delay(Duration.ofMillis(1));
    return switch (route) {
      case MONO_TOOL -> payLater(bill, key);
      case FLUX_TOOL -> payInParts(bill, key).last();
      case MONO_TOOL_AFTER_A_TIMER -> timer.flatMap(tick -> payLater(bill, key));
      case BLOCKING_TOOL -> Mono.fromCallable(() -> payNow(bill, key));
      case BLOCKING_TOOL_ON_A_WORKER ->
          Mono.fromCallable(() -> payNow(bill, key)).subscribeOn(Schedulers.boundedElastic());
      case BLOCKING_TOOL_AFTER_A_TIMER -> timer.map(tick -> payNow(bill, key));
    };
  }

  @Mutating
  String payNow(String bill, @IdempotencyKey String key) {
    return payments.send(bill);
  }

  @Mutating
  Mono<String> payLater(String bill, @IdempotencyKey String key) {
    return Mono.fromCallable(() -> payments.send(bill));
  }

  @Mutating
  Flux<String> payInParts(String bill, @IdempotencyKey String key) {
    return Flux.defer(() -> Flux.just(payments.send(bill)));
  }
}
