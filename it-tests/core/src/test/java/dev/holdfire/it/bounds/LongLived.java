package dev.holdfire.it.bounds;

import static dev.holdfire.Outcome.APPLIED;
import static dev.holdfire.Outcome.PARTIAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Holdfire;
import dev.holdfire.Incidental;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.WriteReport;
import java.util.stream.IntStream;

/** One thread, and then one call, that see more than they could remember. */
final class LongLived {
  private static final int CALLS = 300_000;

  private LongLived() {}

  public static void main(String[] arguments) {
    Service service = new Service();
    service.down = true;
    long failedReads =
        IntStream.range(0, CALLS)
            .filter(order -> catchThrowable(() -> service.find(order)) instanceof Service.Down)
            .count();
    assertThat(failedReads).isEqualTo(CALLS);

    service.down = false;
    Throwable error = catchThrowable(() -> importAll(service));
    assertThat(error).isInstanceOf(NotAppliedException.class);
    assertThat(Holdfire.explain(error))
        .hasSizeBetween(1, 1_000)
        .first()
        .extracting(WriteReport::outcome)
        .isEqualTo(PARTIAL);
    assertThatThrownBy(() -> importAll(service)).isInstanceOf(RepeatBlockedException.class);
    assertThat(service.writes).isEqualTo(CALLS);
  }

  @Mutating
  static void importAll(@Incidental Service service) {
    for (int order = 0; order < CALLS; order++) {
      service.create(order);
      Invocation.current().item("order " + order, APPLIED);
    }
    throw new NotAppliedException();
  }
}
