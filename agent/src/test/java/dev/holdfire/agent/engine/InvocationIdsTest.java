package dev.holdfire.agent.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.engine.model.InvocationIds;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class InvocationIdsTest {
  @Property(seed = "1")
  void idsSortAsTextInTheOrderOfTime(
      @ForAll @LongRange(max = Long.MAX_VALUE / 2) long now,
      @ForAll @LongRange(min = 1, max = 5_000_000) long later) {
    UUID id = InvocationIds.next(now);

    assertThat(id.toString()).isLessThan(InvocationIds.next(now + later).toString());
    assertThat(id.version()).isEqualTo(7);
    assertThat(id.variant()).isEqualTo(2);
    assertThat(id.getMostSignificantBits() >>> 16).isEqualTo(now / 1_000_000);
  }
}
