package dev.holdfire.agent.telemetry.bundled;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.CapturedLog;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportSettingsTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          service.name=shop                                       | none           | none
          exporter.otlp.endpoint=u                                | otlp           | otlp
          exporter.otlp.traces.endpoint=u                         | otlp           | none
          exporter.otlp.metrics.endpoint=u                        | none           | otlp
          exporter.zipkin.endpoint=u                              | zipkin         | none
          traces.exporter=Zipkin, logging,console,                | zipkin,console | none
          exporter.otlp.endpoint=u;traces.exporter=none           | none           | otlp
          exporter.otlp.endpoint=u;metrics.exporter=prometheus    | otlp           | none
          exporter.otlp.endpoint=u;traces.exporter=otpl           | otlp           | otlp
          exporter.otlp.endpoint=u;sdk.disabled=TRUE              | none           | none
          traces.exporter=experimental-otlp/stdout                | none           | none
          """)
  void onlyWhatIsAskedForAndBundledIsExported(String given, String spans, String metrics) {
    ExportSettings settings = settings(given);

    assertThat(settings.forSdk())
        .containsEntry("otel.traces.exporter", spans)
        .containsEntry("otel.metrics.exporter", metrics);
    assertThat(settings.wantsSpans()).isEqualTo(!spans.equals("none"));
    assertThat(settings.wantsMetrics()).isEqualTo(!metrics.equals("none"));
  }

  @Test
  void anUnknownExporterIsNamedWithThoseThatExist() {
    assertThat(settings("traces.exporter=jaeger,otlp").wantsSpans()).isTrue();

    assertThat(log.text()).contains("'jaeger'", "otlp, zipkin, console");
  }

  private static ExportSettings settings(String given) {
    Map<String, String> values = new HashMap<>();
    for (String assignment : given.split(";", -1)) {
      String[] parts = assignment.split("=", 2);
      values.put("otel." + parts[0], parts[1]);
    }
    return new ExportSettings(() -> values);
  }
}
