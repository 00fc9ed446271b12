package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.retry.Cases.eachNesting;
import static dev.holdfire.it.retry.Cases.everyPair;
import static dev.holdfire.it.retry.Shop.failLater;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;
import java.util.function.Supplier;

/** Layers of retries, of one library and of two. */
class NestedRetriesIT {
  @ForkedTest(bothWays = true)
  void aLostAnswerStopsEveryLayer() {
    everyPair(
        (outer, inner, shop) -> {
          shop.orders.losingEveryAnswer();

          var failure = outer.fail(3, () -> inner.retry(3, shop::orderAnew));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 9);
          assertThat(failure.error()).isInstanceOf(UncheckedIOException.class);
        });
  }

  @ForkedTest(bothWays = true)
  void aWriteInAnInnerRetryThatSucceededStopsTheOuterOne() {
    eachNesting(
        (outer, inner, shop) -> {
          outer.fail(3, () -> failLater(inner.retry(3, shop::orderAnew)));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void anInnerErrorThatWasSwallowedStillStopsTheOuterRetry() {
    eachNesting(
        (outer, inner, shop) -> {
          shop.orders.losingEveryAnswer();

          outer.fail(3, () -> failLater(inner.fail(3, shop::orderAnew)));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 9);
        });
  }

  @ForkedTest(bothWays = true)
  void aLaterInnerRetryOfReadsGoesOn() {
    eachNesting(
        (outer, inner, shop) -> {
          shop.stock.losingAnswers(2);

          String result =
              outer.retry(
                  3, () -> shop.order(shop.item) + inner.retry(3, () -> shop.lookUp(shop.item)));

          assertThat(result).isEqualTo("#1#3");
        });
  }

  @ForkedTest(bothWays = true)
  void aLaterInnerRetryMayGoOnUntilItsOwnWrite() {
    eachNesting(
        (outer, inner, shop) -> {
          shop.stock.losingAnswers(2);
          Supplier<String> secondStep = () -> shop.stock.send("no tool") + shop.orderAnew();

          String result = outer.retry(3, () -> shop.orderAnew() + inner.retry(3, secondStep));

          assertThat(result).isEqualTo("#1#3#2");
        });
  }

  @ForkedTest(bothWays = true)
  void aDeadReadIsTriedThreeTimesAndNotNine() {
    everyPair(
        (outer, inner, shop) -> {
          shop.stock.losingEveryAnswer();

          var failure = outer.fail(3, () -> inner.retry(3, () -> shop.lookUp(shop.item)));

          assertThat(shop.stock.count()).isEqualTo(guarded() ? 3 : 9);
          assertThat(failure.attempts()).isEqualTo(guarded() ? 1 : 3);
          assertThat(failure.error()).isInstanceOf(UncheckedIOException.class);
        });
  }

  @ForkedTest(bothWays = true)
  void theCountCarriesOverToTheOuterRetrysNextAttempt() {
    eachNesting(
        (outer, inner, shop) -> {
          shop.stock.losingEveryAnswer();

          var failure = outer.fail(5, () -> inner.retry(2, () -> shop.lookUp(shop.item)));

          assertThat(shop.stock.count()).isEqualTo(guarded() ? 3 : 10);
          assertThat(failure.attempts()).isEqualTo(guarded() ? 2 : 5);
          assertThat(failure.error()).isInstanceOf(UncheckedIOException.class);
        });
  }

  @ForkedTest(bothWays = true)
  void aLongAttemptMayRecoverFromAFlakyReadManyTimes() {
    eachNesting(
        (outer, inner, shop) -> {
          outer.retry(
              1,
              () -> {
                for (int poll = 0; poll < 4; poll++) {
                  shop.stock.losingAnswers(2);
                  inner.retry(3, () -> shop.lookUp(shop.item));
                }
                return "done";
              });

          assertThat(shop.stock.count()).isEqualTo(12);
        });
  }
}
