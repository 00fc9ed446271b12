package dev.holdfire.it.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.Holdfire;
import dev.holdfire.RepeatBlockedException;
import java.util.stream.IntStream;

/** Requests that run twice in a budget of 6 MB: one whose receipts fit, and one whose do not. */
final class LargeRequests {
  private static final int FIT = 40_000;
  private static final int TOO_MANY = 150_000;

  private LargeRequests() {}

  public static void main(String[] arguments) {
    Service service = new Service();
    for (int run = 0; run < 2; run++) {
      within("small", () -> IntStream.range(0, FIT).forEach(service::create));
      assertThat(service.writes).isEqualTo(FIT);
    }

    Runnable large = () -> IntStream.range(0, TOO_MANY).forEach(service::create);
    within("large", large);
    assertThatThrownBy(() -> within("large", large))
        .isInstanceOf(RepeatBlockedException.class)
        .hasMessageContaining("earlier run");
    assertThat(service.writes).isEqualTo(FIT + TOO_MANY);

    within("large", () -> service.refund(0));
    within("another", () -> service.create(0));
    try (Holdfire.Scope unused = Holdfire.scope("another tenant")) {
      within("large", () -> service.create(0));
    }
    assertThat(service.writes).isEqualTo(FIT + TOO_MANY + 3);
  }

  private static void within(String request, Runnable work) {
    try (Holdfire.Scope unused = Holdfire.request(request)) {
      work.run();
    }
  }
}
