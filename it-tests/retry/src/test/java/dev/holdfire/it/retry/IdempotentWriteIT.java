package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.retry.Cases.eachLibrary;
import static dev.holdfire.it.retry.Cases.eachNesting;
import static dev.holdfire.it.retry.Shop.failLater;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.ForkedTest;
import java.util.Set;

/** An idempotent write keeps its retries, and the far side sees one key for them. */
class IdempotentWriteIT {
  @ForkedTest(bothWays = true)
  void lostAnswersAreRetriedWithOneKey() {
    eachLibrary(
        (library, shop) -> {
          shop.payments.losingAnswers(2);

          assertThat(library.retry(3, () -> shop.pay(shop.item))).isEqualTo("#3");
          assertThat(keys(shop)).hasSize(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void theKeyStaysWhenTheWriteSucceededAndALaterStepFailed() {
    eachLibrary(
        (library, shop) -> {
          var failure = library.fail(3, () -> failLater(shop.pay(shop.item)));

          assertThat(failure.attempts()).isEqualTo(3);
          assertThat(keys(shop)).hasSize(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void theKeyStaysWhenAnOuterLayerRepeatsAnInnerSuccess() {
    eachNesting(
        (outer, inner, shop) -> {
          outer.fail(3, () -> failLater(inner.retry(3, () -> shop.pay(shop.item))));

          assertThat(keys(shop)).hasSize(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void twoEqualPaymentsOfOneAttemptKeepAKeyEach() {
    eachLibrary(
        (library, shop) -> {
          library.fail(3, () -> failLater(shop.pay(shop.item), shop.pay(shop.item)));

          assertThat(keys(shop)).hasSize(guarded() ? 2 : 6);
        });
  }

  @ForkedTest(bothWays = true)
  void aNewRetryAfterASuccessIsANewPayment() {
    eachLibrary(
        (library, shop) -> {
          library.retry(3, () -> shop.pay(shop.item));
          library.retry(3, () -> shop.pay(shop.item));

          assertThat(keys(shop)).hasSize(2);
        });
  }

  @ForkedTest(bothWays = true)
  void nestedLayersAreCappedAndALaterRetryStillUsesTheKeyInDoubt() {
    eachNesting(
        (outer, inner, shop) -> {
          shop.payments.losingEveryAnswer();
          outer.fail(3, () -> inner.retry(3, () -> shop.pay(shop.item)));
          shop.payments.losingAnswers(0);

          assertThat(outer.retry(3, () -> shop.pay(shop.item))).isEqualTo(guarded() ? "#4" : "#10");
          assertThat(keys(shop)).hasSize(guarded() ? 1 : 10);
        });
  }

  private static Set<String> keys(Shop shop) {
    return Set.copyOf(shop.payments.requests());
  }
}
