package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static dev.holdfire.it.retry.Cases.eachLibrary;
import static dev.holdfire.it.retry.Cases.eachNesting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Incidental;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.Outcome;
import dev.holdfire.VersionConflictException;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Writes that are known to have changed nothing. */
class NotAppliedWriteIT {
  @ForkedTest(bothWays = true)
  void aWriteThatWasNotAppliedIsRetriedUntilItIs() {
    eachLibrary(
        (library, shop) -> {
          AtomicInteger attempts = new AtomicInteger();
          Supplier<String> busyTwice =
              () -> {
                if (attempts.incrementAndGet() < 3) {
                  throw new NotAppliedException("busy");
                }
                return shop.orders.send(shop.item);
              };

          assertThat(library.retry(3, () -> shop.write(shop.item, busyTwice))).isEqualTo("#1");
        });
  }

  @ForkedTest(bothWays = true)
  void itsAttemptsAreCappedAcrossLayersAndALaterRetryStartsAfresh() {
    eachNesting(
        (outer, inner, shop) -> {
          Supplier<String> busy = () -> shop.reject(shop.item, new NotAppliedException("busy"));

          var failure = outer.fail(3, () -> inner.retry(3, busy));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 3 : 9);
          assertThat(failure.error()).isInstanceOf(NotAppliedException.class);
          assertThat(outer.fail(2, busy).error()).isInstanceOf(NotAppliedException.class);
          assertThat(shop.orders.count()).isEqualTo(guarded() ? 5 : 11);
        });
  }

  @ForkedTest(bothWays = true)
  void anErrorListedInNotAppliedOnIsRetried() {
    eachLibrary(
        (library, shop) -> {
          shop.orders.losingAnswers(2);

          assertThat(library.retry(3, () -> reserve(shop.item, shop.orders))).isEqualTo("#3");
        });
  }

  @ForkedTest(bothWays = true)
  void itDoesNotExcuseAnEarlierWriteOfTheAttempt() {
    eachLibrary(
        (library, shop) -> {
          library.fail(
              3,
              () ->
                  shop.order("first " + shop.item)
                      + shop.reject(shop.item, new NotAppliedException()));

          assertThat(shop.orders.requests())
              .filteredOn(request -> request.startsWith("first"))
              .hasSize(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void aBatchThatWasPartlyAppliedIsNotRetried() {
    eachLibrary(
        (library, shop) -> {
          Supplier<String> batch =
              () -> {
                Invocation.current().item(shop.orders.send("row 1"), Outcome.APPLIED);
                throw new NotAppliedException("row 2 is invalid");
              };

          library.fail(3, () -> shop.write(unique(), batch));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void noLayerRetriesAVersionConflictButItsCallerMay() {
    eachNesting(
        (outer, inner, shop) -> {
          VersionConflictException conflict = new VersionConflictException(7, "sold out");
          Supplier<String> stale = () -> shop.reject(shop.item, conflict);

          var failure = outer.fail(3, () -> inner.retry(3, stale));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 9);
          assertThat(failure.error()).isSameAs(conflict);
          assertThatThrownBy(stale::get).isSameAs(conflict);
        });
  }

  @ForkedTest(bothWays = true)
  void aVersionConflictThatTheCallerWrappedIsNotRetried() {
    eachLibrary(
        (library, shop) -> {
          library.fail(
              3,
              () -> {
                throw new IllegalStateException(
                    catchThrowable(
                        () -> shop.reject(shop.item, new VersionConflictException(7, null))));
              });

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @Mutating(notAppliedOn = UncheckedIOException.class)
  String reserve(String item, @Incidental FarSide orders) {
    return orders.send(item);
  }
}
