package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Waits;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Writes, each with new arguments, that reach the far side and then outlast any timeout. */
final class SlowWrite implements Supplier<String> {
  private final Shop shop = new Shop();
  private final FarSide farSide = new FarSide();
  private final CompletableFuture<String> answer = new CompletableFuture<>();

  @Override
  public String get() {
    return shop.write(unique(), () -> farSide.send("slow") + answer.join());
  }

  void finishAndExpect(int writes) {
    answer.complete("answered");
    Waits.until(() -> farSide.count() >= writes);
    assertThat(farSide.count()).isEqualTo(writes);
  }
}
