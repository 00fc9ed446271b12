package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.unique;
import static dev.holdfire.it.retry.Cases.eachLibrary;
import static dev.holdfire.it.retry.Cases.eachNesting;
import static dev.holdfire.it.retry.Shop.failLater;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;

/** Retries that could repeat no write go on as they do without the agent. */
class KeptRetriesIT {
  @ForkedTest(bothWays = true)
  void codeWithNoToolKeepsEveryAttempt() {
    eachLibrary(
        (library, shop) -> {
          shop.orders.losingEveryAnswer();

          var failure = library.fail(7, () -> shop.orders.send("no tool"));

          assertThat(shop.orders.count()).isEqualTo(7);
          assertThat(failure.error()).hasRootCauseMessage("answer 7 was lost");
          assertThat(Fork.log()).isEmpty();
        });
  }

  @ForkedTest(bothWays = true)
  void nestedRetriesWithNoToolStillMultiply() {
    eachNesting(
        (outer, inner, shop) -> {
          shop.orders.losingEveryAnswer();

          outer.fail(3, () -> inner.retry(3, () -> shop.orders.send("no tool")));

          assertThat(shop.orders.count()).isEqualTo(9);
        });
  }

  @ForkedTest(bothWays = true)
  void aFailureBeforeAnyWriteIsRetried() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingAnswers(2);

          String result = library.retry(3, () -> shop.lookUp(shop.item) + shop.order(shop.item));

          assertThat(result).isEqualTo("#3#1");
        });
  }

  @ForkedTest(bothWays = true)
  void aWriteBeforeTheRetryBeganDoesNotStopIt() {
    eachLibrary(
        (library, shop) -> {
          shop.orders.losingEveryAnswer();
          assertThatThrownBy(shop::orderAnew).isInstanceOf(UncheckedIOException.class);
          library.fail(3, shop::orderAnew);

          assertThat(library.fail(5, Shop::failLater).attempts()).isEqualTo(5);
        });
  }

  @ForkedTest(bothWays = true)
  void oneAttemptMayMakeTheSameWriteTwice() {
    eachLibrary(
        (library, shop) ->
            assertThat(library.retry(3, () -> shop.order(shop.item) + shop.order(shop.item)))
                .isEqualTo("#1#2"));
  }

  @ForkedTest(bothWays = true)
  void pollingIsNotCapped() {
    eachLibrary(
        (library, shop) -> {
          String result =
              library.retry(10, () -> shop.lookUp(shop.item).equals("#8") ? "ready" : failLater());

          assertThat(result).isEqualTo("ready");
        });
  }

  @ForkedTest(bothWays = true)
  void readsOfDifferentThingsDoNotShareACount() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingAnswers(5);

          assertThat(library.retry(10, () -> shop.lookUp(unique()))).isEqualTo("#6");
        });
  }
}
