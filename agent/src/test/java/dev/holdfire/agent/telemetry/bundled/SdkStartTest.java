package dev.holdfire.agent.telemetry.bundled;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SdkStartTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();

  private final List<String> received = new CopyOnWriteArrayList<>();
  private final Map<String, String> settings = new HashMap<>();
  private HttpServer collector;

  @BeforeEach
  void startCollector() throws IOException {
    collector = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    collector.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            received.add(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(200, -1);
          }
        });
    collector.start();
    settings.put(
        "otel.exporter.otlp.endpoint", "http://127.0.0.1:" + collector.getAddress().getPort());
  }

  @AfterEach
  void stopCollector() {
    collector.stop(0);
  }

  @ParameterizedTest
  @CsvSource({
    "OTEL_TRACES_SAMPLER, sometimes",
    "OTEL_TRACES_SAMPLER, parentbased_jaeger_remote",
    "OTEL_TRACES_SAMPLER_ARG, half",
    "OTEL_TRACES_SAMPLER_ARG, 50",
    "OTEL_EXPORTER_OTLP_PROTOCOL, http/json",
    "OTEL_EXPORTER_OTLP_COMPRESSION, zip",
    "OTEL_EXPORTER_OTLP_TIMEOUT, soon",
    "OTEL_EXPORTER_OTLP_HEADERS, Bearer s3cret",
    "OTEL_EXPORTER_OTLP_TRACES_HEADERS, key=s3cret\u201d",
    "OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE, both",
    "OTEL_RESOURCE_ATTRIBUTES, team",
    "OTEL_BSP_MAX_QUEUE_SIZE, many",
    "OTEL_BSP_SCHEDULE_DELAY, -1",
    "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT, -1",
    "OTEL_METRIC_EXPORT_INTERVAL, 0"
  })
  void aBadValueGetsOneLineAndSpansStillArrive(String variable, String value) {
    settings.put("otel.traces.sampler", "TraceIdRatio");
    settings.put(variable.toLowerCase(Locale.ROOT).replace('_', '.'), value);

    exportASpan();

    assertThat(received).containsExactly("/v1/traces");
    assertThat(log.text().lines().filter(line -> line.contains(" holdfire ")))
        .singleElement()
        .asString()
        .contains("Ignoring " + variable + ":")
        .doesNotContain("s3cret");
  }

  @Test
  void aBadEndpointTurnsOffOnlyItsOwnExporter() {
    settings.put("otel.exporter.otlp.metrics.endpoint", "no url");

    exportASpan();

    assertThat(received).containsExactly("/v1/traces");
    assertThat(log.text()).contains("sends no metrics to the exporter 'otlp'");
  }

  @Test
  void nothingIsSentWithoutTheCertificateThatWasAskedFor() {
    settings.put("otel.exporter.otlp.traces.certificate", "missing.pem");

    exportASpan();

    assertThat(received).isEmpty();
    assertThat(log.text()).contains("sends no traces to the exporter 'otlp'", "missing.pem");
  }

  private void exportASpan() {
    BundledSdk sdk = SdkStart.with(new ExportSettings(() -> settings).forSdk());
    RecordedSpan span =
        new RecordedSpan(new SpanFields(null), null, new SpanQueue(100_000, () -> {}));
    span.end();
    sdk.prepare(List.of(span), new TimeOfDay().offset()).run();
    sdk.close();
  }
}
