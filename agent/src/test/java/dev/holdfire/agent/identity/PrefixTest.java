package dev.holdfire.agent.identity;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.util.List;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PrefixTest {
  @Property(tries = 1_000, seed = "1")
  void itGivesTheDigestOfAllTheValues(@ForAll("values") List<Object> values, @ForAll int cut) {
    int count = Math.floorMod(cut, values.size() + 1);
    Prefix prefix = new Prefix(values.subList(0, count).toArray());
    Object[] more = values.subList(count, values.size()).toArray();

    assertThat(prefix.followedBy(more)).isEqualTo(Digest.of(values.toArray()));
    assertThat(prefix.followedBy()).isEqualTo(Digest.of(values.subList(0, count).toArray()));
  }

  /** Text of 113 characters makes the longest node that stays inline. */
  @Provide
  Arbitrary<List<Object>> values() {
    Arbitrary<Object> any =
        Arbitraries.<Object>of(
                "",
                "é",
                "x".repeat(113),
                "x".repeat(114),
                "x".repeat(5_000),
                7L,
                7,
                'k',
                0.5,
                new UUID(1, 2),
                DayOfWeek.MONDAY,
                new byte[] {1},
                List.of(1))
            .injectNull(0.1);
    return Arbitraries.oneOf(
        any.list().ofMaxSize(8), Arbitraries.<Object>of("x".repeat(113)).list().ofMaxSize(40));
  }
}
