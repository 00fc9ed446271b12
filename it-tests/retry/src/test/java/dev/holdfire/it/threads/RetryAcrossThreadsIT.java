package dev.holdfire.it.threads;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.retry.Shop.failLater;
import static dev.holdfire.it.threads.Handoff.eachHandoff;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.retry.Library;
import dev.holdfire.it.retry.Shop;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;

/** An attempt owns the work that it hands to other threads, and no other work. */
class RetryAcrossThreadsIT {
  private static final List<Library> BLOCKING = List.of(Library.SPRING_RETRY, Library.RESILIENCE4J);

  @ForkedTest(bothWays = true)
  void aWriteOnAnotherThreadStopsItsRetry() {
    for (Library library : BLOCKING) {
      eachHandoff(
          (handoff, shop) -> {
            library.fail(3, () -> failLater(handoff.call(shop::orderAnew)));

            assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
            assertThat(handoff.call(shop::orderAnew)).isEqualTo(guarded() ? "#2" : "#4");
          });
    }
  }

  @ForkedTest(bothWays = true)
  void aWriteOnAThreadOfTheApplicationsOwnClassStopsItsRetry() {
    class Sender extends Thread {
      Sender(Runnable work) {
        super(work);
      }
    }
    Shop shop = new Shop();

    Library.SPRING_RETRY.fail(
        3, () -> failLater(Handoff.call(work -> new Sender(work).start(), shop::orderAnew)));

    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
  }

  @ForkedTest(bothWays = true)
  void readsOnOtherThreadsShareTheirRetrysCount() {
    eachHandoff(
        (handoff, shop) -> {
          shop.stock.losingEveryAnswer();

          var failure =
              Library.SPRING_RETRY.fail(6, () -> handoff.call(() -> shop.lookUp(shop.item)));

          assertThat(shop.stock.count()).isEqualTo(failure.attempts()).isEqualTo(guarded() ? 3 : 6);
        });
  }

  @ForkedTest(bothWays = true)
  void anAttemptAfterAFailedOneMayWriteThroughTheSameThreads() {
    eachHandoff(
        (handoff, shop) -> {
          shop.stock.losingAnswers(2);

          String result =
              Library.RESILIENCE4J.retry(
                  3, () -> handoff.call(() -> shop.lookUp(shop.item) + shop.order(shop.item)));

          assertThat(result).isEqualTo("#3#1");
        });
  }

  @ForkedTest(bothWays = true)
  void aRetryOnAnotherThreadIsStillInsideTheWriteThatStartedIt() {
    eachHandoff(
        (handoff, shop) -> {
          shop.orders.losingEveryAnswer();
          Supplier<String> send =
              () -> Library.RESILIENCE4J.retry(3, () -> shop.orders.send("no tool"));

          assertThatThrownBy(() -> shop.write(shop.item, () -> handoff.call(send)))
              .isInstanceOf(UncheckedIOException.class);

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void someoneElsesWriteOnTheSameThreadsStopsNothing() {
    try (Outsider outsider = new Outsider()) {
      eachHandoff(
          (handoff, shop) -> {
            var failure =
                Library.SPRING_RETRY.fail(
                    3,
                    () ->
                        failLater(
                            handoff.call(() -> shop.lookUp(shop.item)),
                            outsider.call(() -> handoff.call(shop::orderAnew))));

            assertThat(shop.orders.count()).isEqualTo(failure.attempts()).isEqualTo(3);
          });
    }
  }
}
