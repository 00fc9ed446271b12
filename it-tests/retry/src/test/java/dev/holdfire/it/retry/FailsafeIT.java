package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static dev.holdfire.it.retry.Shop.failLater;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.failsafe.CircuitBreaker;
import dev.failsafe.ExecutionContext;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.Fallback;
import dev.failsafe.RetryPolicyBuilder;
import dev.failsafe.Timeout;
import dev.failsafe.TimeoutExceededException;
import dev.holdfire.Holdfire;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

/** Failsafe's listeners and other policies, in each of its forms. */
class FailsafeIT {
  private static final Timeout<Object> TIMEOUT = Timeout.of(Duration.ofMillis(100));

  /** So many that one gets through on a machine where sound attempts time out too. */
  private static final int PLENTY = 50;

  @ForkedTest
  void aStopLooksLikeAnAbortAndHasNoBackOff() {
    eachForm(
        (form, shop) -> {
          shop.orders.losingEveryAnswer();

          assertThat(
                  form.trace(Failsafes.policy(3).withDelay(Duration.ofHours(1)), shop::orderAnew))
              .isEqualTo(
                  form.trace(
                      Failsafes.policy(3).abortOn(UncheckedIOException.class),
                      () -> shop.orders.send("no tool")))
              .containsExactly(
                  "failed attempt",
                  "abort 1",
                  "failure",
                  "threw UncheckedIOException < SocketTimeoutException");
          assertThat(shop.orders.count()).isEqualTo(2);
        });
  }

  @ForkedTest(bothWays = true)
  void aCallThatExhaustsThePolicysOwnLimitLooksAsEver() {
    eachForm(
        (form, shop) -> {
          shop.stock.losingEveryAnswer();
          shop.orders.losingEveryAnswer();

          assertThat(form.trace(Failsafes.policy(3), () -> shop.lookUp(shop.item)))
              .isEqualTo(form.trace(Failsafes.policy(3), () -> shop.stock.send("no tool")));
          assertThat(form.trace(Failsafes.policy(1), shop::orderAnew))
              .isEqualTo(form.trace(Failsafes.policy(1), () -> shop.stock.send("no tool")));
        });
  }

  @ForkedTest(bothWays = true)
  void aRetryOnAResultEndsWithTheWritesResult() {
    eachForm(
        (form, shop) -> {
          // Not by a predicate, whose type has changed since the oldest supported version.
          var policy = Failsafes.policy(5);
          List.of("#1", "#2", "#3", "#4", "#5").forEach(policy::handleResult);
          var onResult = Failsafe.with(policy.build());

          assertThat(form.get(onResult, shop::orderAnew)).isEqualTo(guarded() ? "#1" : "#5");
          assertThat(form.get(onResult, () -> shop.lookUp(shop.item))).isEqualTo("#5");
        });
  }

  @ForkedTest(bothWays = true)
  void aCheckedErrorIsWrappedAsEver() {
    Shop shop = new Shop();

    assertThat(
            new Trace()
                .of(
                    () ->
                        Failsafes.retrying(3)
                            .get(
                                () -> {
                                  throw new IOException(shop.orderAnew());
                                })))
        .containsExactly("threw FailsafeException < IOException");
    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
  }

  @ForkedTest(bothWays = true)
  void aFallbackRunsAndMayWrite() {
    eachForm(
        (form, shop) -> {
          shop.orders.losingEveryAnswer();
          Fallback<Object> queue = Fallback.of(() -> shop.write(unique(), () -> "queued"));

          assertThat(form.get(Failsafe.with(queue, Failsafes.policy(3).build()), shop::orderAnew))
              .isEqualTo("queued");
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void theWriteOfAFallbackInsideTheRetryStopsIt() {
    eachForm(
        (form, shop) -> {
          Fallback<Object> failing = Fallback.of(() -> failLater(shop.orderAnew()));
          var failsafe = Failsafe.with(Failsafes.policy(3).build(), failing);

          assertThatThrownBy(() -> form.get(failsafe, Shop::failLater))
              .isInstanceOf(IllegalStateException.class);
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void aListenersWriteStopsNothing() {
    eachForm(
        (form, shop) -> {
          shop.stock.losingAnswers(2);
          var audited =
              Failsafes.policy(3)
                  .onFailedAttempt(event -> shop.orderAnew())
                  .onRetry(event -> shop.orderAnew());

          assertThat(form.get(Failsafe.with(audited.build()), () -> shop.lookUp(shop.item)))
              .isEqualTo("#3");
          assertThat(shop.orders.count()).isEqualTo(4);
        });
  }

  @ForkedTest(bothWays = true)
  void twoRetryPoliciesShareOneCapAndOneStop() {
    eachForm(
        (form, shop) -> {
          shop.orders.losingEveryAnswer();
          shop.stock.losingEveryAnswer();
          var nested = Failsafe.with(Failsafes.policy(3).build(), Failsafes.policy(2).build());

          assertThatThrownBy(() -> form.get(nested, shop::orderAnew))
              .isInstanceOf(UncheckedIOException.class);
          assertThatThrownBy(() -> form.get(nested, () -> shop.lookUp(shop.item)))
              .isInstanceOf(UncheckedIOException.class);

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 4);
          assertThat(shop.stock.count()).isEqualTo(guarded() ? 3 : 4);
        });
  }

  @ForkedTest(bothWays = true)
  void aBreakerCountsOneFailure() {
    eachForm(
        (form, shop) -> {
          shop.orders.losingEveryAnswer();
          CircuitBreaker<Object> breaker = CircuitBreaker.builder().withFailureThreshold(2).build();
          var failsafe = Failsafe.with(Failsafes.policy(2).build(), breaker);

          assertThatThrownBy(() -> form.get(failsafe, shop::orderAnew))
              .isInstanceOf(UncheckedIOException.class);
          assertThat(breaker.isClosed()).isEqualTo(guarded());
        });
  }

  @ForkedTest(bothWays = true)
  void anAttemptThatTimedOutBeforeItsWriteMayNotBeginIt() {
    eachForm(
        (form, shop) -> {
          CompletableFuture<Throwable> late = new CompletableFuture<>();
          AtomicInteger attempts = new AtomicInteger();
          var failsafe = Failsafe.with(Failsafes.policy(PLENTY).build(), TIMEOUT);

          Throwable ending =
              catchThrowable(
                  () ->
                      form.getWithContext(
                          failsafe,
                          context -> {
                            if (attempts.incrementAndGet() > 1) {
                              return shop.orderAnew();
                            }
                            awaitTimeout(context);
                            late.complete(catchThrowable(shop::orderAnew));
                            return "too late";
                          }));

          assertThat(ending == null || ending instanceof TimeoutExceededException).isTrue();
          assertThat(Library.resultOf(late) instanceof RepeatBlockedException).isEqualTo(guarded());
          Waits.until(() -> shop.orders.count() >= (guarded() ? 1 : 2));
          assertThat(shop.orders.count() == 1).isEqualTo(guarded());
        });
  }

  @ForkedTest(bothWays = true)
  void aTimeoutDuringTheWriteStopsTheRetryAndIsExplained() {
    eachForm(
        (form, shop) -> {
          var failsafe = Failsafe.with(Failsafes.policy(3).build(), TIMEOUT);

          Throwable error =
              catchThrowable(
                  () ->
                      form.getWithContext(
                          failsafe,
                          context ->
                              shop.write(
                                  unique(),
                                  () -> shop.orders.send("slow") + awaitTimeout(context))));

          assertThat(error).isInstanceOf(TimeoutExceededException.class);
          Waits.until(() -> shop.orders.count() >= (guarded() ? 1 : 3));
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
          assertThat(Holdfire.explain(error)).hasSize(guarded() ? 1 : 0);
        });
  }

  @ForkedTest(bothWays = true)
  void stagesThatOutliveTheirTimeoutsWriteOnce() {
    SlowWrite slow = new SlowWrite();

    var result =
        Failsafe.with(Failsafes.policy(3).build(), TIMEOUT)
            .getStageAsync(() -> supplyAsync(slow, Library.POOL));

    assertThatThrownBy(() -> Library.resultOf(result)).isInstanceOf(TimeoutExceededException.class);
    slow.finishAndExpect(guarded() ? 1 : 3);
  }

  @ForkedTest(bothWays = true)
  void aFallbackMayWriteAfterATimeoutOnEitherSideOfTheRetry() {
    eachForm(
        (form, shop) -> {
          Fallback<Object> queue = Fallback.of(shop::orderAnew);
          var retry = Failsafes.policy(1).build();

          assertThat(
                  form.getWithContext(
                      Failsafe.with(queue, retry, TIMEOUT), FailsafeIT::awaitTimeout))
              .isEqualTo("#1");
          assertThat(
                  form.getWithContext(
                      Failsafe.with(retry, queue, TIMEOUT), FailsafeIT::awaitTimeout))
              .isEqualTo("#2");
        });
  }

  @ForkedTest(bothWays = true)
  void aTimeoutAroundTheRetryAbandonsItsAttemptAndATimeoutAloneNothing() {
    Shop shop = new Shop();
    AtomicReference<Throwable> late = new AtomicReference<>();
    Function<ExecutionContext<Object>, Object> writeLate =
        context -> {
          awaitTimeout(context);
          late.set(catchThrowable(shop::orderAnew));
          return "too late";
        };

    var aroundRetry = Failsafe.with(TIMEOUT, Failsafes.policy(3).build());
    assertThatThrownBy(() -> Form.BLOCKING.getWithContext(aroundRetry, writeLate))
        .isInstanceOf(TimeoutExceededException.class);
    assertThat(late.get() instanceof RepeatBlockedException).isEqualTo(guarded());

    assertThatThrownBy(() -> Form.BLOCKING.getWithContext(Failsafe.with(TIMEOUT), writeLate))
        .isInstanceOf(TimeoutExceededException.class);
    assertThat(late.get()).isNull();
  }

  private static String awaitTimeout(ExecutionContext<?> context) {
    Waits.until(context::isCancelled);
    return "timed out";
  }

  private static void eachForm(Cases.Body<Form> body) {
    Cases.each(List.of(Form.values()), body);
  }

  private enum Form {
    BLOCKING,
    ASYNC,
    STAGE,
    RECORDED;

    Object get(FailsafeExecutor<Object> failsafe, Supplier<?> work) {
      return getWithContext(failsafe, context -> work.get());
    }

    Object getWithContext(
        FailsafeExecutor<Object> failsafe, Function<ExecutionContext<Object>, Object> work) {
      failsafe.with(Failsafes.UNFOLLOWED);
      return switch (this) {
        case BLOCKING -> failsafe.get(context -> work.apply(context));
        case ASYNC -> Library.resultOf(failsafe.getAsync(context -> work.apply(context)));
        case STAGE ->
            Library.resultOf(
                failsafe.getStageAsync(
                    context -> supplyAsync(() -> work.apply(context), Library.POOL)));
        case RECORDED -> Library.resultOf(Failsafes.recorded(failsafe, work));
      };
    }

    List<String> trace(RetryPolicyBuilder<Object> policy, Supplier<?> work) {
      Trace trace = new Trace();
      policy
          .onFailedAttempt(event -> trace.add("failed attempt"))
          .onRetryScheduled(event -> trace.add("scheduled"))
          .onRetry(event -> trace.add("retry"))
          .onRetriesExceeded(event -> trace.add("exceeded"))
          .onAbort(event -> trace.add("abort " + event.getAttemptCount()))
          .onFailure(event -> trace.add("failure"))
          .onSuccess(event -> trace.add("success"));
      return trace.of(() -> get(Failsafe.with(policy.build()), work));
    }
  }
}
