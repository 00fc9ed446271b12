package dev.holdfire.it.otel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.Waits;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The searches that the manual gives, against a real Jaeger. */
@Tag("slow")
class JaegerIT {
  private static final String ID = "holdfire.invocation.id";

  @Test
  void findsTheCallsInDoubtTheirAttemptsAndTheStops() throws Exception {
    try (Jaeger jaeger = new Jaeger()) {
      exporting(jaeger).withAgent().run(Shop.class, "none").succeeded();

      List<JsonNode> inDoubt =
          find(jaeger, 1, Map.of("holdfire.outcome", "unknown", "holdfire.decision", "ran"));
      assertThat(tags(inDoubt, "gen_ai.tool.name")).containsExactly("createTicket");
      String id = Jaeger.tag(inDoubt.get(0), ID);
      assertThat(tags(find(jaeger, 3, Map.of(ID, id)), "holdfire.attempt"))
          .containsExactlyInAnyOrder("1", "2", "");
      assertThat(tags(find(jaeger, 1, Map.of("holdfire.decision", "refused")), ID))
          .containsExactly(id);
      assertThat(tags(find(jaeger, 1, Map.of("holdfire.retry.source", "spring-retry")), ID))
          .containsExactly(id);
    }
  }

  @Test
  void findsTheDuplicatesThatObserveModeLetRun() throws Exception {
    try (Jaeger jaeger = new Jaeger()) {
      exporting(jaeger).withAgent("mode=observe").run(Rollout.class).succeeded();

      Map<String, String> duplicates =
          Map.of("holdfire.would", "refuse", "holdfire.tool.kind", "mutating");
      assertThat(tags(find(jaeger, 3, duplicates), "gen_ai.tool.name"))
          .containsOnly("createTicket");
      Map<String, String> stops = Map.of("holdfire.would", "stop", "gen_ai.tool.name", "sendEmail");
      String success = Jaeger.tag(find(jaeger, 1, stops).get(0), ID);
      assertThat(tags(find(jaeger, 1, Map.of("holdfire.repeat_of", success)), "gen_ai.tool.name"))
          .containsExactly("sendEmail");
    }
  }

  private static Jvm exporting(Jaeger jaeger) {
    return Jvm.on(Jdk.current())
        .env("OTEL_EXPORTER_ZIPKIN_ENDPOINT", jaeger.zipkinEndpoint())
        .env("OTEL_SERVICE_NAME", "shop");
  }

  /** Jaeger stores spans a moment after it has accepted them. */
  private static List<JsonNode> find(Jaeger jaeger, int expected, Map<String, String> tags) {
    Waits.until(() -> jaeger.find("shop", tags).size() >= expected);
    return jaeger.find("shop", tags);
  }

  private static List<String> tags(List<JsonNode> spans, String key) {
    return spans.stream().map(span -> Jaeger.tag(span, key)).toList();
  }
}
