package dev.holdfire.it.retry;

import static dev.holdfire.it.retry.Cases.eachLibrary;
import static dev.holdfire.it.retry.Cases.eachNesting;
import static dev.holdfire.it.retry.Shop.failLater;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdfire.Holdfire;
import dev.holdfire.Outcome;
import dev.holdfire.WriteReport;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;
import java.util.List;

/** What {@code Holdfire.explain} says about the error that ended a retry. */
class ExplainStopIT {
  @ForkedTest
  void itListsTheAttemptsWritesInOrder() {
    eachLibrary(
        (library, shop) -> {
          shop.orders.losingEveryAnswer();

          var failure =
              library.fail(
                  3,
                  () ->
                      shop.lookUp("read")
                          + shop.write(shop.item, () -> "ok")
                          + shop.order(shop.item));

          List<WriteReport> writes = Holdfire.explain(failure.error());
          assertThat(writes)
              .extracting(WriteReport::tool, WriteReport::outcome, WriteReport::errorClass)
              .containsExactly(
                  tuple("write", Outcome.APPLIED, null),
                  tuple("order", Outcome.UNKNOWN, UncheckedIOException.class.getName()));
          assertThat(writes.get(1).arguments()).containsExactly(shop.item);
        });
  }

  @ForkedTest
  void aLaterStepsErrorLeadsToEachWriteOnceEvenWhenWrapped() {
    eachNesting(
        (outer, inner, shop) -> {
          var failure =
              outer.fail(
                  3,
                  () -> shop.order("outer") + inner.retry(3, () -> failLater(shop.order("inner"))));

          assertThat(Holdfire.explain(new RuntimeException(failure.error())))
              .extracting(WriteReport::arguments)
              .containsExactly(List.of("outer"), List.of("inner"));
        });
  }

  @ForkedTest
  void theIdThatItGivesResolvesTheWrite() {
    eachLibrary(
        (library, shop) -> {
          shop.orders.losingAnswers(1);
          var failure = library.fail(3, () -> shop.order(shop.item));

          String id = Holdfire.explain(failure.error()).get(0).id();

          assertThat(Holdfire.resolve(id, Outcome.NOT_APPLIED)).isTrue();
          assertThat(library.retry(3, () -> shop.order(shop.item))).isEqualTo("#2");
        });
  }

  @ForkedTest(bothWays = true)
  void aRetryThatWroteNothingHasNothingToExplain() {
    eachLibrary(
        (library, shop) -> {
          shop.orderAnew();
          shop.stock.losingEveryAnswer();

          assertThat(Holdfire.explain(library.fail(5, () -> shop.lookUp(shop.item)).error()))
              .isEmpty();
        });
  }
}
