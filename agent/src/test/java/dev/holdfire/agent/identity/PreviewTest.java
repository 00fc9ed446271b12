package dev.holdfire.agent.identity;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfire.Incidental;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PreviewTest {
  record Charge(String card, BigDecimal amount, @Incidental String note) {}

  @Test
  void showsValuesAsJson() {
    Object value =
        Arrays.asList(
            new Charge("a\"\n", new BigDecimal("100.00"), "left out"),
            Map.of(1, true),
            null,
            Stream.of(1),
            new byte[3]);

    assertThat(Preview.of(value))
        .isEqualTo(
            "[{\"amount\":100,\"card\":\"a\\\"\\u000a\"},{\"1\":true},null,\"<not shown>\",\"<3 bytes>\"]");
  }

  @Test
  void aHugeOrCyclicValueIsCutToValidJson() throws Exception {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);
    cycle.addAll(Collections.nCopies(100_000, Map.of("key", "x".repeat(100_000))));

    String json = Preview.of(cycle);

    assertThat(json.length()).isLessThan(2 * Preview.MAX_LENGTH);
    assertThat(new ObjectMapper().readTree(json).isArray()).isTrue();
  }
}
