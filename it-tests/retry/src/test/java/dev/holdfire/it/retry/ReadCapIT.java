package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.retry.Cases.eachLibrary;
import static dev.holdfire.it.retry.Shop.failLater;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Incidental;
import dev.holdfire.Invocation;
import dev.holdfire.ReadOnly;
import dev.holdfire.RetryLimitException;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The cap on a read that one library retries. */
class ReadCapIT {
  @ForkedTest(bothWays = true)
  void aLibraryThatIsSetHigherStopsAtThreeWithTheReadsOwnError() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingEveryAnswer();

          var failure = library.fail(10, () -> shop.lookUp(shop.item));

          assertThat(shop.stock.count())
              .isEqualTo(failure.attempts())
              .isEqualTo(guarded() ? 3 : 10);
          assertThat(failure.error()).isInstanceOf(UncheckedIOException.class);
        });
  }

  @ForkedTest(bothWays = true)
  void aWrappedErrorIsCappedToo() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingEveryAnswer();

          var failure =
              library.fail(10, () -> failLater(catchThrowable(() -> shop.lookUp(shop.item))));

          assertThat(shop.stock.count()).isEqualTo(guarded() ? 3 : 10);
          assertThat(failure.error()).isInstanceOf(IllegalStateException.class);
        });
  }

  @ForkedTest(bothWays = true)
  void theNextRetryAndTheThreadEachStartTheirOwnCount() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingAnswers(5);
          library.fail(3, () -> shop.lookUp(shop.item));

          assertThat(library.retry(3, () -> shop.lookUp(shop.item))).isEqualTo("#6");
          shop.stock.losingAnswers(3);
          library.fail(3, () -> shop.lookUp(shop.item));
          assertThat(shop.lookUp(shop.item)).isEqualTo("#10");
        });
  }

  @ForkedTest
  void aThreadAtItsCapDoesNotBarARetry() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingAnswers(3);
          for (int attempt = 0; attempt < 3; attempt++) {
            assertThatThrownBy(() -> shop.lookUp(shop.item))
                .isInstanceOf(UncheckedIOException.class);
          }

          assertThatThrownBy(() -> shop.lookUp(shop.item)).isInstanceOf(RetryLimitException.class);
          assertThat(library.retry(3, () -> shop.lookUp(shop.item))).isEqualTo("#4");
        });
  }

  @ForkedTest(bothWays = true)
  void aHandWrittenLoopSharesTheCountOfTheRetryAroundIt() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingEveryAnswer();

          library.fail(
              3,
              () -> {
                try {
                  return shop.lookUp(shop.item);
                } catch (UncheckedIOException first) {
                  return shop.lookUp(shop.item);
                }
              });

          assertThat(shop.stock.count()).isEqualTo(guarded() ? 3 : 6);
        });
  }

  @ForkedTest(bothWays = true)
  void aToolMaySetItsOwnCap() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingEveryAnswer();

          library.fail(10, () -> patientLookUp(shop.stock));

          assertThat(shop.stock.count()).isEqualTo(guarded() ? 6 : 10);
        });
  }

  @ForkedTest
  void aSpentBudgetStopsTheLibraryAndInterruptsNothing() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingEveryAnswer();

          var failure = library.fail(10, () -> slowLookUp(shop.stock));

          assertThat(shop.stock.requests()).containsExactly("interrupted: false");
          assertThat(failure.error()).isInstanceOf(UncheckedIOException.class);
        });
  }

  @ForkedTest
  void attemptsAreNumberedUnderOneId() {
    eachLibrary(
        (library, shop) -> {
          List<Invocation> seen = new CopyOnWriteArrayList<>();

          library.fail(
              3, () -> shop.read(shop.item, () -> failLater(seen.add(Invocation.current()))));

          assertThat(seen).extracting(Invocation::attempt).containsExactly(1, 2, 3);
          assertThat(seen).extracting(Invocation::id).containsOnly(seen.get(0).id());
        });
  }

  @ReadOnly(maxAttempts = 6)
  String patientLookUp(@Incidental FarSide stock) {
    return stock.send("stock");
  }

  @ReadOnly(budget = "20ms")
  String slowLookUp(@Incidental FarSide stock) {
    assertThat(Invocation.current().remaining().toMillis()).isLessThanOrEqualTo(20);
    Waits.until(() -> Invocation.current().remaining().isZero());
    return stock.send("interrupted: " + Thread.currentThread().isInterrupted());
  }
}
