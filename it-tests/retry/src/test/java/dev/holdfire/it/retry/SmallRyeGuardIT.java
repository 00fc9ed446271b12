package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Incidental;
import dev.holdfire.ReadOnly;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import io.smallrye.faulttolerance.api.Guard;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.eclipse.microprofile.faulttolerance.exceptions.TimeoutException;

/** SmallRye's callbacks and other strategies, blocking and offloaded. */
class SmallRyeGuardIT {
  /** So many that one gets through on a machine where sound attempts time out too. */
  private static final int PLENTY = 50;

  @ForkedTest
  void aStopLooksLikeANonRetryableErrorAndHasNoBackOff() {
    eachForm(
        (form, shop) -> {
          shop.orders.losingEveryAnswer();
          var patient = Guards.policy(4).delay(1, HOURS).maxDuration(2, HOURS);

          assertThat(form.trace(patient, shop::orderAnew))
              .isEqualTo(
                  form.trace(
                      Guards.policy(4).abortOn(UncheckedIOException.class),
                      () -> shop.orders.send("no tool")))
              .containsExactly("failure", "threw UncheckedIOException < SocketTimeoutException");
          assertThat(shop.orders.count()).isEqualTo(2);
        });
  }

  @ForkedTest(bothWays = true)
  void aRetryOnAResultFailsWhetherItIsStoppedOrReachesItsOwnLimit() {
    eachForm(
        (form, shop) -> {
          List<String> trace =
              form.trace(Guards.policy(3).whenResult(any -> true), shop::orderAnew);

          assertThat(trace).endsWith("failure", "threw FaultToleranceException");
          assertThat(trace.contains("retry")).isEqualTo(!guarded());
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
          assertThat(form.trace(Guards.policy(1).whenResult(any -> true), shop::orderAnew))
              .endsWith("threw FaultToleranceException");
        });
  }

  @ForkedTest(bothWays = true)
  void aCallbacksWriteStopsNothing() {
    eachForm(
        (form, shop) -> {
          shop.stock.losingAnswers(2);
          var audited =
              Guards.policy(3).onRetry(shop::orderAnew).beforeRetry(failure -> shop.orderAnew());

          assertThat(form.get(audited.done(), () -> shop.lookUp(shop.item))).isEqualTo("#3");
          assertThat(shop.orders.count()).isEqualTo(4);
        });
  }

  @ForkedTest
  void aBackOffThatSpendsTheBudgetEndsWithTheReadsOwnError() {
    eachForm(
        (form, shop) -> {
          shop.stock.losingEveryAnswer();
          var slow = Guards.policy(5).delay(60, MILLIS).done();

          assertThatThrownBy(() -> form.get(slow, () -> hurriedLookUp(shop.stock)))
              .isInstanceOf(UncheckedIOException.class);
          assertThat(shop.stock.count()).isEqualTo(1);
        });
  }

  @ForkedTest(bothWays = true)
  void anAttemptThatTimedOutBeforeItsWriteMayNotBeginIt() {
    eachForm(
        (form, shop) -> {
          CountDownLatch timedOut = new CountDownLatch(1);
          CompletableFuture<Throwable> late = new CompletableFuture<>();
          AtomicInteger attempts = new AtomicInteger();
          // Offloaded, the callback runs before the attempt is given up, so the next one is the
          // sign.
          Runnable onTimeout = form == Form.BLOCKING ? timedOut::countDown : () -> {};

          Throwable ending =
              catchThrowable(
                  () ->
                      form.get(
                          withTimeout(PLENTY, onTimeout),
                          () -> {
                            if (attempts.incrementAndGet() > 1) {
                              timedOut.countDown();
                              return shop.orderAnew();
                            }
                            Waits.until(() -> timedOut.getCount() == 0);
                            late.complete(catchThrowable(shop::orderAnew));
                            return "too late";
                          }));

          assertThat(ending == null || ending instanceof TimeoutException).isTrue();
          assertThat(Library.resultOf(late) instanceof RepeatBlockedException).isEqualTo(guarded());
          Waits.until(() -> shop.orders.count() >= (guarded() ? 1 : 2));
          assertThat(shop.orders.count() == 1).isEqualTo(guarded());
        });
  }

  @ForkedTest(bothWays = true)
  void offloadedAttemptsThatOutliveTheirTimeoutsWriteOnce() {
    SlowWrite slow = new SlowWrite();

    assertThatThrownBy(() -> Form.OFFLOADED.get(withTimeout(4, () -> {}), slow))
        .isInstanceOf(TimeoutException.class);

    slow.finishAndExpect(guarded() ? 1 : 4);
  }

  @ForkedTest(bothWays = true)
  void aCallThatWaitedInABulkheadBelongsToItsOwnAttempt() {
    Shop shop = new Shop();
    shop.orders.losingEveryAnswer();
    Guard guard = Guards.offloading(Guards.retrying(3).withBulkhead().limit(1).queueSize(5).done());
    CountDownLatch leave = new CountDownLatch(1);

    var first =
        Guards.stage(
            guard,
            () -> {
              Waits.await(leave);
              return "first";
            });
    var queued = Guards.stage(guard, shop::orderAnew);
    leave.countDown();

    assertThat(Library.resultOf(first)).isEqualTo("first");
    assertThatThrownBy(() -> Library.resultOf(queued)).isInstanceOf(UncheckedIOException.class);
    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
  }

  @ReadOnly(budget = "50ms")
  String hurriedLookUp(@Incidental FarSide stock) {
    return stock.send("stock");
  }

  private static Guard.Builder withTimeout(int attempts, Runnable onTimeout) {
    return Guards.retrying(attempts)
        .withTimeout()
        .duration(100, MILLIS)
        .onTimeout(onTimeout)
        .done();
  }

  private static void eachForm(Cases.Body<Form> body) {
    Cases.each(List.of(Form.values()), body);
  }

  private enum Form {
    BLOCKING,
    OFFLOADED;

    String get(Guard.Builder guard, Supplier<String> work) {
      return this == BLOCKING
          ? Guards.call(guard.build(), work)
          : Library.resultOf(Guards.offload(guard, work));
    }

    List<String> trace(Guard.Builder.RetryBuilder policy, Supplier<String> work) {
      Trace trace = new Trace();
      policy
          .onRetry(() -> trace.add("retry"))
          .onFailure(() -> trace.add("failure"))
          .onSuccess(() -> trace.add("success"));
      return trace.of(() -> get(policy.done(), work));
    }
  }
}
