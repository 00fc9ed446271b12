package dev.holdfire.it.reactive;

import io.github.resilience4j.reactor.retry.RetryOperator;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.rxjava3.retry.transformer.RetryTransformer;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.unchecked.Unchecked;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Every retry operator, set to make {@link #ATTEMPTS} attempts at some blocking work. */
enum Operator {
  MONO_RETRY(work -> mono(work).retry(Operator.RETRIES).block()),
  FLUX_RETRY(work -> mono(work).flux().retry(Operator.RETRIES).blockLast()),
  MONO_MAX(
      work ->
          mono(work)
              .retryWhen(
                  Retry.max(Operator.RETRIES).onRetryExhaustedThrow((spec, last) -> last.failure()))
              .block()),
  FLUX_BACKOFF(
      work ->
          mono(work)
              .flux()
              .retryWhen(
                  Retry.backoff(Operator.RETRIES, pause())
                      .onRetryExhaustedThrow((spec, last) -> last.failure()))
              .blockLast()),
  MONO_COMPANION(
      work ->
          mono(work)
              .retryWhen(
                  Retry.from(
                      signals ->
                          signals.concatMap(
                              signal ->
                                  signal.totalRetries() < Operator.RETRIES
                                      ? Mono.delay(pause())
                                      : Mono.error(signal.failure()))))
              .block()),
  MONO_RESILIENCE4J(work -> mono(work).transformDeferred(RetryOperator.of(resilience4j())).block()),
  FLUX_RESILIENCE4J(
      work -> mono(work).flux().transformDeferred(RetryOperator.of(resilience4j())).blockLast()),
  SINGLE_RETRY(work -> Single.fromCallable(work).retry(Operator.RETRIES).blockingGet()),
  MAYBE_COUNTING(
      work ->
          Maybe.fromCallable(work)
              .retry((count, error) -> count <= Operator.RETRIES)
              .blockingGet()),
  COMPLETABLE_RETRY(
      work -> {
        AtomicReference<String> result = new AtomicReference<>();
        Completable.fromAction(() -> result.set(work.call()))
            .retry(Operator.RETRIES)
            .blockingAwait();
        return result.get();
      }),
  FLOWABLE_WHEN(
      work -> {
        AtomicInteger retries = new AtomicInteger();
        return Flowable.fromCallable(work)
            .retryWhen(
                errors ->
                    errors.flatMap(
                        error ->
                            retries.incrementAndGet() <= Operator.RETRIES
                                ? Flowable.timer(1, TimeUnit.MILLISECONDS)
                                : Flowable.error(error)))
            .blockingLast();
      }),
  OBSERVABLE_RETRY(work -> Observable.fromCallable(work).retry(Operator.RETRIES).blockingLast()),
  OBSERVABLE_COUNTING(
      work ->
          Observable.fromCallable(work)
              .retry((count, error) -> count <= Operator.RETRIES)
              .blockingLast()),
  OBSERVABLE_WHEN(
      work -> {
        AtomicInteger retries = new AtomicInteger();
        return Observable.fromCallable(work)
            .retryWhen(
                errors ->
                    errors.flatMap(
                        error ->
                            retries.incrementAndGet() <= Operator.RETRIES
                                ? Observable.just(0)
                                : Observable.error(error)))
            .blockingLast();
      }),
  SINGLE_RESILIENCE4J(
      work -> Single.fromCallable(work).compose(RetryTransformer.of(resilience4j())).blockingGet()),
  OBSERVABLE_RESILIENCE4J(
      work ->
          Observable.fromCallable(work)
              .compose(RetryTransformer.of(resilience4j()))
              .blockingLast()),
  UNI_AT_MOST(
      work -> uni(work).onFailure().retry().atMost(Operator.RETRIES).await().indefinitely()),
  UNI_BACKOFF(
      work ->
          uni(work)
              .onFailure()
              .retry()
              .withBackOff(pause())
              .atMost(Operator.RETRIES)
              .await()
              .indefinitely()),
  MULTI_AT_MOST(
      work ->
          uni(work)
              .toMulti()
              .onFailure()
              .retry()
              .atMost(Operator.RETRIES)
              .collect()
              .last()
              .await()
              .indefinitely()),
  MULTI_BACKOFF(
      work ->
          uni(work)
              .toMulti()
              .onFailure()
              .retry()
              .withBackOff(pause())
              .atMost(Operator.RETRIES)
              .collect()
              .last()
              .await()
              .indefinitely());

  static final int RETRIES = 4;
  static final int ATTEMPTS = RETRIES + 1;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Function<Callable<String>, String> run;

  Operator(Function<Callable<String>, String> run) {
    this.run = run;
  }

  String run(Callable<String> work) {
    return run.apply(work);
  }

  static void each(Consumer<Operator> test) {
    Each.of(values(), test);
  }

  static io.github.resilience4j.retry.Retry resilience4j() {
    return io.github.resilience4j.retry.Retry.of(
        "test", RetryConfig.custom().maxAttempts(ATTEMPTS).waitDuration(pause()).build());
  }

  private static Duration pause() {
    return Duration.ofMillis(1);
  }

  private static Mono<String> mono(Callable<String> work) {
    return Mono.fromCallable(work);
  }

  private static Uni<String> uni(Callable<String> work) {
    return Uni.createFrom().item(Unchecked.supplier(work::call));
  }
}
