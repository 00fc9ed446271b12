package dev.holdfire.it.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import io.github.resilience4j.reactor.retry.RetryOperator;
import io.github.resilience4j.retry.MaxRetriesExceededException;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.event.RetryEvent;
import io.github.resilience4j.rxjava3.retry.transformer.RetryTransformer;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** A stop looks like the library's own error that is not retryable. */
class StopsIT {
  private static final Duration FOR_EVER = Duration.ofDays(1);
  private static final Duration LIMIT = Duration.ofMinutes(1);

  @ForkedTest
  void thereIsNoBackOffAndNoRetryListenerButFallbacksRun() {
    List<Object> heard = new ArrayList<>();
    Retry backOff = Retry.backoff(3, FOR_EVER).doBeforeRetry(heard::add);
    Retry companion = Retry.from(signals -> signals.doOnNext(heard::add).delayElements(FOR_EVER));
    for (Retry retry : List.of(backOff, companion)) {
      assertThat(
              Mono.fromSupplier(Desk.down()::write)
                  .retryWhen(retry)
                  .onErrorReturn(UncheckedIOException.class, "fallback")
                  .block(LIMIT))
          .isEqualTo("fallback");
    }
    assertThat(
            Single.fromSupplier(Desk.down()::write)
                .retryWhen(errors -> errors.doOnNext(heard::add).delay(1, TimeUnit.DAYS))
                .onErrorReturnItem("fallback")
                .timeout(1, TimeUnit.MINUTES)
                .blockingGet())
        .isEqualTo("fallback");
    assertThat(
            Uni.createFrom()
                .item(Desk.down()::write)
                .onFailure()
                .retry()
                .withBackOff(FOR_EVER)
                .indefinitely()
                .onFailure(UncheckedIOException.class)
                .recoverWithItem("fallback")
                .await()
                .atMost(LIMIT))
        .isEqualTo("fallback");
    assertThat(heard).isEmpty();
  }

  @ForkedTest
  void alsoWhenAnItemHasResetTheCountOfErrorsInARow() {
    Desk desk = Desk.down();
    AtomicInteger attempts = new AtomicInteger();
    Flux<String> source =
        Flux.defer(
            () ->
                attempts.incrementAndGet() == 1
                    ? Flux.error(new IOException("Busy"))
                    : Flux.just("item").concatWith(Mono.fromSupplier(desk::write)));
    List<Object> heard = new ArrayList<>();
    Retry retry = Retry.max(1).transientErrors(true).doBeforeRetry(heard::add);

    assertThatThrownBy(source.retryWhen(retry)::blockLast).isInstanceOf(UncheckedIOException.class);

    assertThat(heard).hasSize(1);
    assertThat(desk.count()).isEqualTo(1);
  }

  @ForkedTest
  void aFallbackMayWriteAfterATimeout() {
    Desk desk = new Desk();
    Mono<String> timingOut = Mono.<String>never().timeout(Duration.ofMillis(1)).retry(1);
    assertThat(timingOut.onErrorResume(error -> Mono.fromSupplier(desk::write)).block())
        .isEqualTo("#1");
  }

  @ForkedTest(bothWays = true)
  void aLibraryThatGivesUpAtTheCapSaysSoAsEver() {
    Throwable error =
        catchThrowable(Mono.fromSupplier(Desk.down()::read).retryWhen(Retry.max(2))::block);
    assertThat(Exceptions.isRetryExhausted(error)).isTrue();
  }

  @ForkedTest
  void repeatingIsNotRetrying() {
    Desk desk = new Desk();
    Mono.fromSupplier(desk::write)
        .retry()
        .repeat(1)
        .repeatWhen(rounds -> rounds.take(1))
        .blockLast();
    int byReactor = desk.count();
    assertThat(byReactor).isGreaterThanOrEqualTo(2);
    String unused =
        Flowable.fromSupplier(desk::write)
            .repeat(2)
            .repeatWhen(rounds -> rounds.take(2))
            .blockingLast();
    assertThat(desk.count()).isEqualTo(byReactor + 4);
    Uni.createFrom().item(desk::write).repeat().atMost(3).collect().last().await().indefinitely();
    assertThat(desk.count()).isEqualTo(byReactor + 7);
  }

  @ForkedTest(bothWays = true)
  void aStreamIsNotRunAgainOverTheItemsThatItHasWritten() {
    Desk desk = new Desk();
    Flux<String> batch =
        Flux.just("a", "b")
            .map(item -> desk.write(item + Fork.unique()))
            .concatWith(Mono.error(new IllegalStateException()));
    assertThatThrownBy(batch.retry(1)::blockLast).isInstanceOf(IllegalStateException.class);
    assertThat(desk.count()).isEqualTo(Fork.guarded() ? 2 : 4);
  }

  @ForkedTest
  void aConsumerThatRetriesItsSourceAloneGoesOn() {
    Desk desk = new Desk();
    AtomicInteger connections = new AtomicInteger();
    Flux<String> messages =
        Flux.defer(
            () ->
                Flux.range(0, 1_000)
                    .map(index -> Fork.unique())
                    .concatWith(
                        connections.incrementAndGet() < 3
                            ? Mono.error(new IOException())
                            : Mono.empty()));
    messages
        .retry()
        .concatMap(message -> Mono.fromSupplier(() -> desk.write(message)).retry(2))
        .blockLast();
    assertThat(desk.count()).isEqualTo(3_000);
  }

  @ForkedTest
  void resilience4jReportsAnIgnoredError() {
    io.github.resilience4j.retry.Retry retry = resilience4j(RetryConfig.<String>custom());
    List<RetryEvent.Type> events = new ArrayList<>();
    retry.getEventPublisher().onEvent(event -> events.add(event.getEventType()));

    assertThatThrownBy(
            () ->
                Mono.fromSupplier(Desk.down()::write)
                    .transform(RetryOperator.of(retry))
                    .block(LIMIT))
        .isInstanceOf(UncheckedIOException.class);
    assertThatThrownBy(
            Single.fromSupplier(Desk.down()::write).compose(RetryTransformer.of(retry))
                ::blockingGet)
        .isInstanceOf(UncheckedIOException.class);

    assertThat(events)
        .containsExactly(RetryEvent.Type.IGNORED_ERROR, RetryEvent.Type.IGNORED_ERROR);
    assertThat(retry.getMetrics().getNumberOfFailedCallsWithoutRetryAttempt()).isEqualTo(2);
  }

  @ForkedTest(bothWays = true)
  void resilience4jGivesTheResultOfAWriteThatItWouldRetryButPollsARead() {
    io.github.resilience4j.retry.Retry retry =
        resilience4j(
            RetryConfig.<String>custom()
                .retryOnResult(result -> !result.equals("#4"))
                .intervalFunction(attempt -> 1L));
    String written = Fork.guarded() ? "#1" : "#4";
    assertThat(Mono.fromSupplier(new Desk()::write).transform(RetryOperator.of(retry)).block())
        .isEqualTo(written);
    assertThat(
            Single.fromSupplier(new Desk()::write)
                .compose(RetryTransformer.of(retry))
                .blockingGet())
        .isEqualTo(written);
    assertThat(Mono.fromSupplier(new Desk()::read).transform(RetryOperator.of(retry)).block())
        .isEqualTo("#4");
  }

  @ForkedTest(bothWays = true)
  void resilience4jFailsForAStoppedResultIfItWouldForTheLastOne() {
    io.github.resilience4j.retry.Retry retry =
        resilience4j(
            RetryConfig.<String>custom()
                .retryOnResult(result -> true)
                .failAfterMaxAttempts(true)
                .intervalFunction(attempt -> 1L));
    Desk desk = new Desk();
    Mono<String> write = Mono.fromSupplier(desk::write);

    List<ThrowingCallable> forms =
        List.of(
            write.transform(RetryOperator.of(retry))::block,
            write.flux().transform(RetryOperator.of(retry))::blockLast,
            Single.fromSupplier(desk::write).compose(RetryTransformer.of(retry))::blockingGet,
            Flowable.fromSupplier(desk::write).compose(RetryTransformer.of(retry))::blockingLast);

    forms.forEach(form -> assertThatThrownBy(form).isInstanceOf(MaxRetriesExceededException.class));
    assertThat(desk.count()).isEqualTo(forms.size() * (Fork.guarded() ? 1 : 5));
  }

  @ForkedTest(bothWays = true)
  void aStopIsAnErrorEvenIfTheCompanionWouldComplete() {
    Desk desk = Desk.losing(2);
    Desk other = Desk.losing(2);

    List<ThrowingCallable> forms =
        List.of(
            Mono.fromSupplier(desk::write).retryWhen(Retry.from(signals -> signals.take(5)))::block,
            Flowable.fromSupplier(other::write).retryWhen(errors -> errors.take(5))::blockingLast);

    for (ThrowingCallable form : forms) {
      assertThat(catchThrowable(form) instanceof UncheckedIOException).isEqualTo(Fork.guarded());
    }
    assertThat(List.of(desk.count(), other.count())).containsOnly(Fork.guarded() ? 1 : 3);
  }

  private static io.github.resilience4j.retry.Retry resilience4j(
      RetryConfig.Builder<String> config) {
    return io.github.resilience4j.retry.Retry.of("test", config.maxAttempts(5).build());
  }
}
