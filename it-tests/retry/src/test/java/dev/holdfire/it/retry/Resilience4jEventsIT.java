package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Incidental;
import dev.holdfire.Invocation;
import dev.holdfire.Outcome;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import io.github.resilience4j.retry.MaxRetriesExceededException;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Events, metrics and retry on result, for blocking calls and for stages. */
class Resilience4jEventsIT {
  @ForkedTest
  void aStopLooksLikeANonRetryableError() {
    Cases.each(
        List.of(Style.values()),
        (style, shop) -> {
          shop.orders.losingEveryAnswer();
          var ignoring = Library.config(3).ignoreExceptions(UncheckedIOException.class);

          assertThat(style.trace(Library.config(3), shop::orderAnew))
              .isEqualTo(style.trace(ignoring, () -> shop.orders.send("no tool")));
          assertThat(shop.orders.count()).isEqualTo(2);
        });
  }

  @ForkedTest(bothWays = true)
  void aReadThatExhaustsTheLibrarysOwnLimitLooksAsEver() {
    Cases.each(
        List.of(Style.values()),
        (style, shop) -> {
          shop.stock.losingEveryAnswer();

          assertThat(style.trace(Library.config(3), () -> shop.lookUp(shop.item)))
              .isEqualTo(style.trace(Library.config(3), () -> shop.stock.send("no tool")));
          assertThat(shop.stock.count()).isEqualTo(6);
        });
  }

  @ForkedTest(bothWays = true)
  void aReadWhoseResultsExhaustTheLibrarysOwnLimitLooksAsEver() {
    Cases.each(
        List.of(Style.values()),
        (style, shop) -> {
          var strict = strict(3);
          Supplier<String> envelope =
              () -> {
                Invocation.current().report(Outcome.UNKNOWN);
                return "error";
              };

          assertThat(style.trace(strict, () -> shop.read(shop.item, envelope)))
              .isEqualTo(style.trace(strict, () -> "error"));
        });
  }

  @ForkedTest(bothWays = true)
  void aWriteIsNotRetriedForItsResult() {
    Cases.each(
        List.of(Style.values()),
        (style, shop) -> {
          List<String> trace =
              style.trace(Library.config(3).retryOnResult(result -> true), shop::orderAnew);

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
          assertThat(trace).contains(guarded() ? "returned #1" : "returned #3");
          assertThat(trace.contains("back off")).isEqualTo(!guarded());
        });
  }

  @ForkedTest(bothWays = true)
  void aStoppedResultFailsAsTheLastAttemptsWould() {
    Cases.each(
        List.of(Style.values()),
        (style, shop) -> {
          List<String> trace = style.trace(strict(3), shop::orderAnew);

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
          assertThat(trace)
              .isEqualTo(
                  style.trace(strict(3), () -> "no tool").stream()
                      .filter(seen -> !guarded() || !seen.matches("back off|RETRY.*"))
                      .toList())
              .contains("threw " + MaxRetriesExceededException.class);
        });
  }

  @ForkedTest
  void soItDoesUnderNoLimitAndWhenABackOffOutlastsTheBudget() {
    Cases.each(
        List.of(Style.values()),
        (style, shop) -> {
          Retry endless = Library.retryOf(strict(Integer.MAX_VALUE));
          Retry slow = Library.retryOf(strict(3).intervalBiFunction((attempt, result) -> 60L));

          assertThatThrownBy(() -> style.call(endless, shop::orderAnew))
              .isInstanceOf(MaxRetriesExceededException.class);
          assertThatThrownBy(() -> style.call(slow, () -> hurriedFailure(shop.item, shop)))
              .isInstanceOf(MaxRetriesExceededException.class);
          assertThat(List.of(shop.orders.count(), shop.stock.count())).containsOnly(1);
        });
  }

  @ReadOnly(budget = "50ms")
  static String hurriedFailure(String item, @Incidental Shop shop) {
    Invocation.current().report(Outcome.UNKNOWN);
    return shop.stock.send(item);
  }

  private static RetryConfig.Builder<Object> strict(int attempts) {
    return Library.config(attempts).retryOnResult(result -> true).failAfterMaxAttempts(true);
  }

  @ForkedTest(bothWays = true)
  void aResultThatReportsNotAppliedIsRetriedUpToTheCap() {
    Cases.each(
        List.of(Style.values()),
        (style, shop) -> {
          Supplier<String> busy =
              () -> {
                Invocation.current().report(Outcome.NOT_APPLIED);
                return shop.orders.send(shop.item);
              };

          assertThat(
                  style.trace(
                      Library.config(6).retryOnResult(result -> true),
                      () -> shop.write(shop.item, busy)))
              .contains(guarded() ? "returned #3" : "returned #6");
        });
  }

  @ForkedTest(bothWays = true)
  void pollingOnAResultIsNotCapped() {
    Cases.each(
        List.of(Style.values()),
        (style, shop) -> {
          var untilReady = Library.config(10).retryOnResult(result -> !result.equals("#8"));

          assertThat(style.trace(untilReady, () -> shop.lookUp(shop.item))).contains("returned #8");
        });
  }

  @ForkedTest(bothWays = true)
  void aWriteThatSucceedsAtOnceLooksAsEverAndLogsNoStop() {
    Cases.each(
        List.of(Style.values()),
        (style, shop) -> {
          var onNull = Library.config(3).retryOnResult(result -> result == null);

          assertThat(style.trace(onNull, shop::orderAnew))
              .isEqualTo(style.trace(onNull, () -> "#1"));
          assertThat(Fork.log()).isEmpty();
        });
  }

  @ForkedTest(bothWays = true)
  void anEventConsumerMayWriteAboutEachFailureWithoutEndingTheRetry() {
    Cases.each(
        List.of(Style.values()),
        (style, shop) -> {
          shop.stock.losingAnswers(2);
          Retry retry = Library.retryOf(Library.config(3));
          retry.getEventPublisher().onRetry(event -> shop.orderAnew());

          assertThat(style.call(retry, () -> shop.lookUp(shop.item))).isEqualTo("#3");
          assertThat(shop.orders.count()).isEqualTo(2);
        });
  }

  private enum Style {
    BLOCKING,
    STAGE;

    String call(Retry retry, Supplier<String> work) {
      return this == BLOCKING
          ? retry.executeSupplier(work)
          : Library.resultOf(
              retry.executeCompletionStage(
                  Library.SCHEDULER, () -> supplyAsync(work, Library.POOL)));
    }

    /** Everything that one call lets its user see. */
    List<String> trace(RetryConfig.Builder<Object> config, Supplier<String> work) {
      List<String> trace = new CopyOnWriteArrayList<>();
      Retry retry =
          Library.retryOf(
              config.intervalBiFunction(
                  (attempt, result) -> {
                    trace.add("back off");
                    return 1L;
                  }));
      retry
          .getEventPublisher()
          .onEvent(
              event -> trace.add(event.getEventType() + " " + event.getNumberOfRetryAttempts()));
      try {
        trace.add("returned " + call(retry, work));
      } catch (RuntimeException e) {
        trace.add("threw " + e.getClass());
      }
      Retry.Metrics metrics = retry.getMetrics();
      trace.add(
          "succeeded %d + %d, failed %d + %d"
              .formatted(
                  metrics.getNumberOfSuccessfulCallsWithoutRetryAttempt(),
                      metrics.getNumberOfSuccessfulCallsWithRetryAttempt(),
                  metrics.getNumberOfFailedCallsWithoutRetryAttempt(),
                      metrics.getNumberOfFailedCallsWithRetryAttempt()));
      return trace;
    }
  }
}
