package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.retry.Shop.failLater;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.failsafe.Call;
import dev.failsafe.function.ContextualSupplier;
import dev.holdfire.it.harness.ForkedTest;

/** An execution that is put together first, and run later. */
class FailsafeCallIT {
  private final Shop shop = new Shop();

  @ForkedTest(bothWays = true)
  void aCallBelongsToWhoeverExecutesIt() {
    Call<String> call = newCall(context -> failLater(shop.orderAnew()));
    Call<String> succeeding = newCall(context -> shop.orderAnew());

    assertThatThrownBy(call::execute).isInstanceOf(IllegalStateException.class);
    assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);

    var outer = Library.SPRING_RETRY.fail(3, () -> failLater(succeeding.execute()));
    assertThat(outer.attempts()).isEqualTo(guarded() ? 1 : 3);
  }

  private static Call<String> newCall(ContextualSupplier<String, String> work) {
    return Failsafes.retrying(3).newCall(work);
  }
}
