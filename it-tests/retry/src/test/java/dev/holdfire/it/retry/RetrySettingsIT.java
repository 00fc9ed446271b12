package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.retry.Cases.eachLibrary;
import static dev.holdfire.it.retry.Cases.eachNesting;
import static dev.holdfire.it.retry.Shop.failLater;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;

/** The settings that change what a retry may do. */
@Tag("slow")
class RetrySettingsIT {
  private static final String LENIENT = "after-write=replay,max-attempts=5";
  private static final String OBSERVE = "mode=observe";

  @ForkedTest(settings = LENIENT, bothWays = true)
  void replayLetsARetryGoOnWithTheResultsOfItsWrites() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingAnswers(2);
          Supplier<String> work =
              () -> shop.order(shop.item) + shop.order(shop.item) + shop.lookUp(shop.item);

          assertThat(library.retry(3, work)).isEqualTo(guarded() ? "#1#2#3" : "#5#6#3");
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 2 : 6);
          assertThat(library.retry(3, () -> shop.order(shop.item)))
              .isEqualTo(guarded() ? "#3" : "#7");
        });
  }

  @ForkedTest(settings = LENIENT, bothWays = true)
  void replayHoldsAcrossLayers() {
    eachNesting(
        (outer, inner, shop) -> {
          var failure = outer.fail(2, () -> inner.retry(2, () -> failLater(shop.order(shop.item))));

          assertThat(failure.attempts()).isEqualTo(2);
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 4);
        });
  }

  @ForkedTest(settings = LENIENT, bothWays = true)
  void replayKeepsEqualWritesOfSiblingRetriesApart() {
    eachNesting(
        (outer, inner, shop) -> {
          Supplier<String> step = () -> inner.retry(2, () -> shop.order(shop.item));

          outer.fail(2, () -> failLater(step.get(), step.get()));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 2 : 4);
        });
  }

  @ForkedTest(settings = LENIENT)
  void replayStillStopsAfterALostAnswer() {
    eachLibrary(
        (library, shop) -> {
          shop.orders.losingEveryAnswer();

          var failure =
              library.fail(3, () -> shop.write(shop.item, () -> "applied") + shop.orderAnew());

          assertThat(shop.orders.count()).isEqualTo(1);
          assertThat(failure.error()).isInstanceOf(UncheckedIOException.class);
        });
  }

  @ForkedTest(settings = LENIENT)
  void replayNeverRepeatsAWriteThatItCannotRecognise() {
    eachLibrary(
        (library, shop) -> {
          library.fail(3, () -> failLater(shop.append()));

          assertThat(shop.orders.count()).isEqualTo(1);
        });
  }

  @ForkedTest(settings = LENIENT)
  void maxAttemptsMovesTheCapButNeverRaisesALibrarysOwnLimit() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingEveryAnswer();

          assertThat(library.fail(10, () -> shop.lookUp(shop.item)).attempts()).isEqualTo(5);
          assertThat(library.fail(2, () -> shop.lookUp(shop.item)).attempts()).isEqualTo(2);
          assertThat(shop.stock.count()).isEqualTo(7);
        });
  }

  @ForkedTest(settings = OBSERVE)
  void observeModeStopsAndCapsNothing() {
    eachLibrary(
        (library, shop) -> {
          shop.orders.losingEveryAnswer();
          shop.stock.losingEveryAnswer();

          library.fail(5, () -> shop.order(shop.item));
          library.fail(5, () -> shop.lookUp(shop.item));
          assertThatThrownBy(
                  () ->
                      shop.write(
                          shop.item, () -> library.retry(5, () -> shop.orders.send("no tool"))))
              .isInstanceOf(UncheckedIOException.class);

          assertThat(shop.orders.count()).isEqualTo(10);
          assertThat(shop.stock.count()).isEqualTo(5);
        });
  }
}
