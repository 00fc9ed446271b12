package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static dev.holdfire.it.retry.Cases.eachLibrary;
import static dev.holdfire.it.retry.Shop.failLater;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;

/** A retry ends once a write has begun in its attempt. */
class StopAfterWriteIT {
  @ForkedTest(bothWays = true)
  void aLostAnswerIsNotRetriedAndTheCallerGetsItsError() {
    eachLibrary(
        (library, shop) -> {
          shop.orders.losingEveryAnswer();

          var failure = library.fail(3, () -> shop.order(shop.item));

          assertThat(shop.orders.count())
              .isEqualTo(failure.attempts())
              .isEqualTo(guarded() ? 1 : 3);
          assertThat(failure.error())
              .isInstanceOf(UncheckedIOException.class)
              .hasNoSuppressedExceptions();
          shop.orders.losingAnswers(0);
          assertThat(library.retry(3, shop::orderAnew)).isEqualTo(guarded() ? "#2" : "#4");
        });
  }

  @ForkedTest(bothWays = true)
  void aWriteWhoseArgumentsChangeOnEachAttemptIsNotRetried() {
    eachLibrary(
        (library, shop) -> {
          shop.orders.losingEveryAnswer();

          library.fail(3, shop::orderAnew);

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void aWriteThatSucceededIsNotRepeatedForALaterStep() {
    eachLibrary(
        (library, shop) -> {
          var failure = library.fail(3, () -> failLater(shop.order(shop.item)));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
          assertThat(failure.error()).isInstanceOf(IllegalStateException.class);
          assertThat(library.retry(3, () -> shop.order(shop.item)))
              .isEqualTo(guarded() ? "#2" : "#4");
        });
  }

  @ForkedTest(bothWays = true)
  void aWriteIsNotRepeatedForALaterRead() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingEveryAnswer();

          library.fail(3, () -> shop.order(shop.item) + shop.lookUp(shop.item));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void attemptsGoOnUntilOneReachesTheWrite() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingAnswers(2);
          shop.orders.losingEveryAnswer();

          var failure = library.fail(5, () -> shop.stock.send("no tool") + shop.orderAnew());

          assertThat(failure.attempts()).isEqualTo(guarded() ? 3 : 5);
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void aWriteThatDoesNotMatchArgumentsStopsItsRetryToo() {
    eachLibrary(
        (library, shop) -> {
          shop.orders.losingEveryAnswer();

          library.fail(3, shop::append);

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void aWriteHiddenInsideAReadStopsTheRetry() {
    eachLibrary(
        (library, shop) -> {
          library.fail(3, () -> shop.read(shop.item, () -> failLater(shop.orderAnew())));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void aScopeOrRequestInsideTheAttemptDoesNotHideItsWrite() {
    eachLibrary(
        (library, shop) -> {
          library.fail(
              3,
              () -> {
                try (var unusedScope = Holdfire.scope(unique());
                    var unusedRequest = Holdfire.request(unique())) {
                  shop.orderAnew();
                }
                return failLater();
              });

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void aSecondRetryOfACallInDoubtIsRefused() {
    eachLibrary(
        (library, shop) -> {
          shop.orders.losingEveryAnswer();
          library.fail(3, () -> shop.order(shop.item));

          var failure = library.fail(3, () -> shop.order(shop.item));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 6);
          assertThat(failure.error())
              .isInstanceOf(guarded() ? RepeatBlockedException.class : UncheckedIOException.class);
        });
  }
}
