package dev.holdfire.it.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.KeyReuseException;
import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import java.util.stream.IntStream;

/** One payment, and then as many keys of a busy tool as the budget is to remember, and more. */
final class ManyKeys {
  private int writes;

  public static void main(String[] arguments) {
    int keys = Integer.getInteger("keys");
    ManyKeys tools = new ManyKeys();
    tools.charge("order 1");
    long before = Heap.used();

    IntStream.range(0, keys).forEach(event -> tools.track(event, "opened"));

    // A stripe forgets its oldest first, so these would be among the first to go.
    for (int event = 0; event < 200; event++) {
      int old = event;
      assertThatThrownBy(() -> tools.track(old, "opened"))
          .isInstanceOf(RepeatBlockedException.class)
          .hasMessageContaining("already applied");
    }
    assertThatThrownBy(() -> tools.track(0, "closed")).isInstanceOf(KeyReuseException.class);
    assertThat(tools.track(keys - 1, "opened")).isEqualTo("event " + (keys - 1));
    assertThat(tools.writes).isEqualTo(1 + keys);

    IntStream.range(keys, keys + keys / 4).forEach(event -> tools.track(event, "opened"));

    assertThat(tools.charge("order 1")).isEqualTo("receipt 1");
    assertThat(tools.track(0, "opened")).as("a forgotten key runs again").isEqualTo("event 0");
    assertThat(Heap.used() - before).isLessThan(Long.getLong("budget") + 2_000_000);
  }

  @Mutating
  String charge(@IdempotencyKey String order) {
    return "receipt " + ++writes;
  }

  @Mutating
  String track(@IdempotencyKey int event, String what) {
    writes++;
    return "event " + event;
  }
}
