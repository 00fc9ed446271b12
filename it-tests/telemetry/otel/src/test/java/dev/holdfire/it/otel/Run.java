package dev.holdfire.it.otel;

import static java.util.stream.Collectors.joining;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one JVM printed and exported. */
record Run(Jvm.Result result, List<Exported> spans, List<ResourceMetrics> metrics) {
  /** The service name of whatever is configured by the environment. */
  static final String CONFIGURED = "configured";

  interface Launch {
    Jvm.Result with(Jvm exporting) throws IOException, InterruptedException;
  }

  static Run of(Launch launch) throws IOException, InterruptedException {
    return of(Jdk.current(), launch);
  }

  static Run of(Jdk jdk, Launch launch) throws IOException, InterruptedException {
    try (Collector collector = new Collector()) {
      Jvm jvm =
          collector
              .exporting(jdk)
              .env("OTEL_SERVICE_NAME", CONFIGURED)
              .env("OTEL_LOGS_EXPORTER", "none");
      return new Run(launch.with(jvm).succeeded(), collector.spans(), collector.metrics());
    }
  }

  List<Exported> spansOf(String service) {
    return spans.stream()
        .filter(span -> service.equals(span.resource().get("service.name")))
        .toList();
  }

  /** The last value of each of Holdfire's series, by its name and the values of its attributes. */
  Map<String, Long> countsOf(String service) {
    Map<String, Long> counts = new TreeMap<>();
    for (ResourceMetrics batch : metrics) {
      if (values(batch.getResource().getAttributesList()).contains(service)) {
        batch.getScopeMetricsList().stream()
            .filter(scope -> scope.getScope().getName().equals("dev.holdfire"))
            .flatMap(scope -> scope.getMetricsList().stream())
            .forEach(metric -> addPoints(metric, counts));
      }
    }
    return counts;
  }

  private static void addPoints(Metric metric, Map<String, Long> counts) {
    for (NumberDataPoint point :
        metric.hasSum()
            ? metric.getSum().getDataPointsList()
            : metric.getGauge().getDataPointsList()) {
      String attributes =
          values(point.getAttributesList()).stream().map(" "::concat).collect(joining());
      counts.put(metric.getName() + attributes, point.getAsInt());
    }
  }

  private static List<String> values(List<KeyValue> attributes) {
    return attributes.stream().map(attribute -> attribute.getValue().getStringValue()).toList();
  }
}
