package dev.holdfire.it.otel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bundled SDK's exporters and their settings. */
class ExportersIT {
  private static final int SPANS = 11;

  @OnEachJdk
  void zipkinGetsEverySpanBesideOtlp(Jdk jdk) throws Exception {
    List<JsonNode> spans = new CopyOnWriteArrayList<>();
    HttpServer zipkin = HttpServer.create(Collector.loopback(), 0);
    zipkin.createContext(
        "/api/v2/spans",
        exchange -> {
          try (exchange) {
            new ObjectMapper()
                .readTree(new GZIPInputStream(exchange.getRequestBody()))
                .forEach(spans::add);
            exchange.sendResponseHeaders(202, -1);
          }
        });
    zipkin.start();
    try {
      String endpoint = "http://127.0.0.1:" + zipkin.getAddress().getPort() + "/api/v2/spans";
      Run run =
          Run.of(
              jdk,
              jvm ->
                  shop(
                      jvm.env("OTEL_TRACES_EXPORTER", "zipkin,otlp")
                          .env("OTEL_EXPORTER_ZIPKIN_ENDPOINT", endpoint)));

      assertThat(spans).as(run.result().err()).hasSize(SPANS);
      assertThat(run.spans()).hasSize(SPANS);
      assertThat(spans.get(0).at("/localEndpoint/serviceName").asText()).isEqualTo(Run.CONFIGURED);
      assertThat(spans.get(0).at("/tags/holdfire.invocation.id").asText())
          .isEqualTo(run.spans().get(0).id());
    } finally {
      zipkin.stop(0);
    }
  }

  @Test
  void theConsoleIsStandardError() throws Exception {
    Jvm.Result result =
        shop(
            Jvm.on(Jdk.current())
                .env("OTEL_TRACES_EXPORTER", "console")
                .env("OTEL_METRICS_EXPORTER", "prometheus,console"));

    assertThat(result.out()).isEqualTo("tickets=1");
    assertThat(result.err().lines().filter(line -> line.contains("holdfire.invocation.id=")))
        .hasSize(SPANS);
    assertThat(result.err()).contains("holdfire.ledger.in_doubt", "the exporter 'prometheus'");
  }

  @Test
  void headersAndTheBatchSizeAreTheStandardOnes() throws Exception {
    try (ScriptedServer collector = new ScriptedServer()) {
      collector.always(Reply.OK);

      shop(
          Jvm.on(Jdk.current())
              .env("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", collector.url("/spans"))
              .env("OTEL_EXPORTER_OTLP_HEADERS", "api-key=s3cret")
              .env("OTEL_BSP_MAX_EXPORT_BATCH_SIZE", "1"));

      assertThat(collector.requests())
          .hasSize(SPANS)
          .allMatch(
              sent -> sent.target().equals("/spans") && "s3cret".equals(sent.header("api-key")));
    }
  }

  @Test
  @Tag("slow")
  void aBadListOfHeadersIsReportedWithoutItsSecret() throws Exception {
    Run run = Run.of(jvm -> shop(jvm.env("OTEL_EXPORTER_OTLP_HEADERS", "Bearer s3cret")));

    assertThat(run.result().out()).isEqualTo("tickets=1");
    assertThat(run.result().err()).contains("otel.exporter.otlp.headers").doesNotContain("s3cret");
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 503})
  @Tag("slow")
  void aCollectorThatRefusesIsReportedAndChangesNothing(int status) throws Exception {
    try (ScriptedServer collector = new ScriptedServer()) {
      collector.always(Reply.status(status));

      Jvm.Result result = shop(Collector.exportingTo(collector.port(), Jdk.current()));

      assertThat(result.out()).isEqualTo("tickets=1");
      assertThat(result.err()).containsAnyOf("status code " + status, "telemetry not exported");
    }
  }

  private static Jvm.Result shop(Jvm jvm) throws IOException, InterruptedException {
    return jvm.withAgent().run(Shop.class, "none").succeeded();
  }
}
