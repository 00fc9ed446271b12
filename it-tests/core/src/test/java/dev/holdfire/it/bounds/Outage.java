package dev.holdfire.it.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.LedgerUnavailableException;
import dev.holdfire.RepeatBlockedException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Two million distinct successes, then 200,000 distinct failures. */
final class Outage {
  private static final int SUCCESSES = 2_000_000;
  private static final int FAILURES = 200_000;

  private Outage() {}

  public static void main(String[] arguments) {
    Service service = new Service();
    service.down = true;
    assertThatThrownBy(() -> service.create(-1)).isInstanceOf(Service.Down.class);
    assertThatThrownBy(() -> service.refund(-1)).isInstanceOf(Service.Down.class);

    service.down = false;
    IntStream.range(0, SUCCESSES).forEach(service::create);
    assertThat(service.writes).isEqualTo(2 + SUCCESSES);

    service.down = true;
    List<Integer> inDoubt = new ArrayList<>(List.of(-1));
    int turnedAway = 0;
    for (int order = SUCCESSES; order < SUCCESSES + FAILURES; order++) {
      try {
        service.create(order);
      } catch (Service.Down lost) {
        inDoubt.add(order);
      } catch (LedgerUnavailableException full) {
        turnedAway++;
      }
    }
    assertThat(turnedAway).isPositive();
    assertThat(inDoubt.size()).isEqualTo(1 + FAILURES - turnedAway).isGreaterThan(1_000);

    service.down = false;
    for (int order : inDoubt) {
      assertThat(catchThrowable(() -> service.create(order)))
          .isInstanceOf(RepeatBlockedException.class);
    }
    assertThatThrownBy(() -> service.refund(-1)).isInstanceOf(RepeatBlockedException.class);
    assertThatThrownBy(() -> service.create(-2)).isInstanceOf(LedgerUnavailableException.class);
    assertThat(service.writes).isEqualTo(1 + SUCCESSES + inDoubt.size());

    IntStream.range(0, 10_000).forEach(service::refund);
    assertThat(service.writes).isEqualTo(1 + SUCCESSES + inDoubt.size() + 10_000);
    assertThat(service.find(7)).isEqualTo(7);
  }
}
