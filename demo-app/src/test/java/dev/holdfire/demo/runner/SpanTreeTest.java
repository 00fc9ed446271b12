package dev.holdfire.demo.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SpanTreeTest {
  @Test
  void nestsSpansAndKeepsThoseWhoseParentIsMissing() {
    List<ExportedSpan> spans =
        List.of(span("a", ""), span("b", "a"), span("c", "b"), span("d", "a"), span("e", "lost"));

    assertThat(SpanTree.draw(spans))
        .containsExactly(
            "Span     Attempt  Invocation id",
            "a        1        id-a",
            "|- b     1        id-b",
            "|  `- c  1        id-c",
            "`- d     1        id-d",
            "e        1        id-e");
  }

  private static ExportedSpan span(String id, String parentId) {
    return new ExportedSpan(
        id,
        parentId,
        id,
        Instant.EPOCH,
        Map.of("holdfire.attempt", "1", "holdfire.invocation.id", "id-" + id));
  }
}
