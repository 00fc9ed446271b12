package dev.holdfire.it.calls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;

class RefusalIT extends TicketCase {
  @Mutating(name = "refund_payment")
  String refund(String account) {
    return send(account);
  }

  @ForkedTest
  void aRefusalSaysWhatWasTriedAndThatItMayHaveHappened() {
    lose(() -> refund(title));
    assertThat(refused(() -> refund(title)))
        .hasMessageContainingAll("refund_payment", "may have", "UncheckedIOException", firstId());
  }

  @ForkedTest
  void aRefusalAndTheLogHoldNoArgumentsAndNoneOfTheErrorsText() {
    nextRunThrows(new IllegalStateException("card 4111 declined"));
    thrown(IllegalStateException.class, () -> createOnce(key, title));
    assertThat(refused(() -> createOnce(key, title)).getMessage())
        .doesNotContain(title, key, "declined");
    assertThat(Fork.log()).doesNotContain(title, key, "declined");
  }

  @ForkedTest
  void everyRefusalHasTheFirstErrorAsItsCause() {
    Throwable first = lose(() -> create(title));
    assertThat(refused(() -> create(title)).getCause()).isSameAs(first);
    assertThat(refused(() -> create(title)).getCause()).isSameAs(first);
  }

  @ForkedTest
  void aRefusedTwinNamesTheRunningCall() {
    Running first = start(() -> create(title));
    assertThat(refused(() -> create(title)))
        .hasMessageContainingAll("create", "running", firstId())
        .hasNoCause();
    assertThat(first.finish()).isEqualTo("#1");
  }

  @ForkedTest
  void aRefusalsStackTraceShowsItsCaller() {
    lose(() -> create(title));
    assertThat(refused(() -> create(title)).getStackTrace())
        .extracting(StackTraceElement::getMethodName)
        .contains("aRefusalsStackTraceShowsItsCaller");
  }
}
