package dev.holdfire.it.boot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import dev.holdfire.it.harness.SpanTree;
import io.opentelemetry.proto.trace.v1.Span;
import java.util.List;

/** Spring Boot's own tracing and metrics, which go through Micrometer. */
class SpringBootIT {
  @OnEachJdk
  void attemptsJoinItsTracesAndMetersAndSpringAisSpansAreStamped(Jdk jdk) throws Exception {
    try (Collector collector = new Collector();
        ScriptedServer tickets = new ScriptedServer()) {
      tickets.always(request -> request.method().equals("GET") ? Reply.OK : Reply.status(500));
      String traces = collector.url() + "/v1/traces";

      Jvm.Result result =
          collector
              .exporting(jdk)
              .withAgent()
              .options("-Dtickets=" + tickets.url("/tickets"))
              .run(
                  HelpDesk.class,
                  "--spring.application.name=help-desk",
                  "--spring.main.web-application-type=none",
                  "--spring.main.banner-mode=off",
                  "--logging.level.root=error",
                  "--management.tracing.sampling.probability=1",
                  "--management.otlp.tracing.endpoint=" + traces,
                  "--management.opentelemetry.tracing.export.otlp.endpoint=" + traces,
                  "--management.otlp.metrics.export.enabled=false")
              .succeeded();

      List<Exported> spans = collector.spans();
      // Spring AI gives its spans their name, which differs between its versions.
      assertThat(SpanTree.of(spans).replaceAll("\\S+ create-?[tT]icket", "Spring AI's span"))
          .isEqualTo(
              """
              request
                execute_tool lookUp [1 ran]
                  http get
                Spring AI's span [1 ran unknown]
                  http post
                Spring AI's span [2 refused unknown]
                afterwards
              """);
      assertThat(spans).allMatch(span -> "help-desk".equals(span.resource().get("service.name")));

      List<Exported> stamped =
          spans.stream().filter(span -> span.attributes().containsKey("spring.ai.kind")).toList();
      assertThat(stamped)
          .extracting(Exported::id)
          .containsExactly(stamped.get(0).id(), stamped.get(0).id());
      assertThat(stamped.get(1).span().getLinksList())
          .extracting(Span.Link::getSpanId)
          .containsExactly(stamped.get(0).span().getSpanId());

      assertThat(result.out().lines())
          .contains("lookUp ran=1", "createTicket ran=1", "createTicket refused=1", "in doubt=1");
      assertThat(collector.metrics()).as("the bundled SDK stays off").isEmpty();
    }
  }
}
