package dev.holdfire.agent.telemetry.joined;

import dev.holdfire.agent.telemetry.signal.Metering;
import dev.holdfire.agent.telemetry.signal.Metric;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.MeterProvider;
import io.opentelemetry.api.metrics.ObservableLongMeasurement;
import java.util.ArrayList;
import java.util.List;

/** Offers the metrics as asynchronous instruments. An {@link Adapters adapter}. */
public final class OtelMetering implements Metering {
  private final Meter meter;

  /** What closes each instrument. */
  private final List<Runnable> instruments = new ArrayList<>();

  public OtelMetering(Object meterProvider) {
    meter = ((MeterProvider) meterProvider).get(SpanFields.SCOPE);
  }

  @Override
  public void publish(List<Metric> metrics) {
    if (instruments.isEmpty()) {
      metrics.forEach(metric -> instruments.add(register(metric)));
    }
  }

  @Override
  public void withdraw() {
    instruments.forEach(Runnable::run);
    instruments.clear();
  }

  private Runnable register(Metric metric) {
    if (metric.kind() == Metric.Kind.GAUGE) {
      return meter
              .gaugeBuilder(metric.name())
              .setUnit(metric.unit())
              .setDescription(metric.description())
              .ofLongs()
              .buildWithCallback(measurement -> record(metric, measurement))
          ::close;
    }
    return meter
            .counterBuilder(metric.name())
            .setUnit(metric.unit())
            .setDescription(metric.description())
            .buildWithCallback(measurement -> record(metric, measurement))
        ::close;
  }

  private static void record(Metric metric, ObservableLongMeasurement measurement) {
    for (Metric.Series series : metric.series()) {
      AttributesBuilder attributes = Attributes.builder();
      series.attributes().forEach((attribute, value) -> attributes.put(attribute.key(), value));
      series.read().ifPresent(value -> measurement.record(value, attributes.build()));
    }
  }
}
