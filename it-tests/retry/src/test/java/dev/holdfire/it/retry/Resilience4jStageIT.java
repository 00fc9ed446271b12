package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static dev.holdfire.it.harness.Waits.await;
import static dev.holdfire.it.retry.Shop.failLater;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Holdfire;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.ForkedTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** What only a retry of a {@code CompletionStage} can get wrong. */
class Resilience4jStageIT {
  private final Shop shop = new Shop();

  @ForkedTest(bothWays = true)
  void aToolWhoseFutureFailsIsNotRetried() {
    shop.orders.losingEveryAnswer();

    assertThatThrownBy(() -> Library.resultOf(retry(() -> ship(unique()))))
        .isInstanceOf(UncheckedIOException.class);

    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
  }

  @ForkedTest(bothWays = true)
  void aToolWhoseFutureSaysNotAppliedIsRetried() {
    shop.orders.losingAnswers(2);

    assertThat(Library.resultOf(retry(() -> reserve(shop.item)))).isEqualTo("#3");
  }

  @ForkedTest(bothWays = true)
  void aWriteInALaterStageStopsTheRetry() {
    CompletionStage<String> result =
        retry(
            () ->
                supplyAsync(() -> shop.lookUp(shop.item), Library.POOL)
                    .thenApplyAsync(stock -> shop.orderAnew(), Library.POOL)
                    .thenApply(Shop::failLater));

    assertThatThrownBy(() -> Library.resultOf(result)).isInstanceOf(IllegalStateException.class);
    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
  }

  @ForkedTest
  void aRefusalThrownOnALaterAttemptFailsTheFuture() {
    shop.orders.losingAnswers(1);
    assertThatThrownBy(() -> shop.order(shop.item)).isInstanceOf(UncheckedIOException.class);
    AtomicInteger attempts = new AtomicInteger();

    CompletionStage<String> result =
        retry(
            () ->
                attempts.incrementAndGet() == 1
                    ? failedFuture(new IOException("no connection"))
                    : completedFuture(shop.order(shop.item)));

    assertThatThrownBy(() -> Library.resultOf(result)).isInstanceOf(RepeatBlockedException.class);
    assertThat(shop.orders.count()).isEqualTo(1);
  }

  @ForkedTest(bothWays = true)
  void aSupplierThatThrowsAtOnceStillThrowsAndLeavesNothingOnTheThread() {
    assertThatThrownBy(() -> retry(() -> completedFuture(failLater(shop.orderAnew()))))
        .isInstanceOf(IllegalStateException.class);
    shop.stock.losingEveryAnswer();

    Library.RESILIENCE4J.fail(3, () -> shop.lookUp(shop.item));
    Library.RESILIENCE4J.fail(3, () -> shop.lookUp(shop.item));

    assertThat(shop.stock.count()).isEqualTo(6);
    assertThat(shop.orderAnew()).isEqualTo("#2");
  }

  @ForkedTest(bothWays = true)
  void theCallersOwnWriteWhileTheRetryIsPendingDoesNotStopIt() {
    CompletableFuture<String> first = new CompletableFuture<>();
    CompletionStage<String> result =
        retry(() -> first.isDone() ? completedFuture("second attempt") : first);

    shop.orderAnew();
    first.completeExceptionally(new IOException("no connection"));

    assertThat(Library.resultOf(result)).isEqualTo("second attempt");
  }

  @ForkedTest(bothWays = true)
  void aFallbackStageMayWriteAfterEveryAttemptFailed() {
    CountDownLatch attached = new CountDownLatch(1);
    CompletionStage<String> result =
        retry(
                () ->
                    supplyAsync(
                        () -> {
                          await(attached);
                          return failLater();
                        },
                        Library.POOL))
            .exceptionally(error -> shop.orderAnew());
    attached.countDown();

    assertThat(Library.resultOf(result)).isEqualTo("#1");
  }

  @ForkedTest(bothWays = true)
  void aStageOfATimedOutAttemptMayNotWrite() {
    CompletableFuture<String> slowRead = new CompletableFuture<>();
    AtomicInteger attempts = new AtomicInteger();

    CompletionStage<String> result =
        retry(
            () ->
                attempts.incrementAndGet() == 1
                    ? slowRead
                        .thenApply(stock -> shop.order(shop.item))
                        .copy()
                        .orTimeout(1, MILLISECONDS)
                    : completedFuture(shop.order(shop.item)));
    assertThat(Library.resultOf(result)).isEqualTo("#1");
    slowRead.complete("in stock");

    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 2);
  }

  @ForkedTest
  void laterAttemptsStayInTheCallersScope() {
    shop.orders.losingAnswers(1);
    shop.stock.losingAnswers(1);
    CompletionStage<String> result;

    try (var unused = Holdfire.scope(unique())) {
      assertThatThrownBy(() -> shop.order(shop.item)).isInstanceOf(UncheckedIOException.class);
      result =
          retry(
              () ->
                  supplyAsync(() -> shop.lookUp(shop.item) + shop.order(shop.item), Library.POOL));
    }

    assertThatThrownBy(() -> Library.resultOf(result)).isInstanceOf(RepeatBlockedException.class);
    assertThat(shop.order(shop.item)).isEqualTo("#2");
  }

  @Mutating
  CompletionStage<String> ship(String item) {
    return supplyAsync(() -> shop.orders.send(item), Library.POOL);
  }

  @Mutating(notAppliedOn = UncheckedIOException.class)
  CompletionStage<String> reserve(String item) {
    return supplyAsync(() -> shop.orders.send(item), Library.POOL);
  }

  private static CompletionStage<String> retry(Supplier<CompletionStage<String>> attempt) {
    return Library.retryOf(Library.config(3)).executeCompletionStage(Library.SCHEDULER, attempt);
  }
}
