package dev.holdfire.it.declaring;

import static dev.holdfire.it.harness.Fork.guarded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Mutating;
import dev.holdfire.it.calls.ToolCase;
import dev.holdfire.it.harness.ForkedTest;

class ReturnTypeIT extends ToolCase {
  @ForkedTest(bothWays = true)
  void primitivesAndArraysAreReturnedAndReplayed() {
    for (int i = 0; i < 2; i++) {
      assertThat(flag(title)).isTrue();
      assertThat(letter(title)).isEqualTo('x');
      assertThat(small(title)).isEqualTo((byte) -7);
      assertThat(wide(title, Long.MAX_VALUE, 0.5)).isEqualTo(Long.MAX_VALUE);
      assertThat(real(title)).isEqualTo(2.5);
      assertThat(numbers(title)).containsExactly(1, 2);
    }
    assertThat(far.count()).isEqualTo(guarded() ? 6 : 12);
  }

  @ForkedTest
  void zeroIsReplayedLikeAnyOtherValue() {
    wide(title, 0, 0);
    assertThat(wide(title, 0, 0)).isZero();
    assertThat(far.count()).isEqualTo(1);
  }

  @ForkedTest
  void aPrimitiveToolIsRefusedByAThrowNotByADefaultValue() {
    lose(() -> flag(title));
    refused(() -> flag(title));
  }

  @ForkedTest(bothWays = true)
  void aToolMayAssignItsParametersAndUseFinally() {
    assertWrite(title -> reassign(title, 2));
  }

  @Mutating
  int reassign(String title, long rounds) {
    try {
      while (rounds-- > 0) {
        title = title + "!";
      }
      return title.length();
    } finally {
      far.send(title);
    }
  }

  @Mutating
  boolean flag(@IdempotencyKey String key) {
    return answer(true);
  }

  @Mutating
  char letter(@IdempotencyKey String key) {
    return answer('x');
  }

  @Mutating
  byte small(@IdempotencyKey String key) {
    return answer((byte) -7);
  }

  @Mutating
  long wide(@IdempotencyKey String key, long amount, double rate) {
    return answer(amount);
  }

  @Mutating
  double real(@IdempotencyKey String key) {
    return answer(2.5);
  }

  @Mutating
  int[] numbers(@IdempotencyKey String key) {
    return answer(new int[] {1, 2});
  }

  private <T> T answer(T value) {
    far.send(title);
    return value;
  }
}
