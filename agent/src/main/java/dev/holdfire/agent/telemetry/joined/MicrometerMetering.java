package dev.holdfire.agent.telemetry.joined;

import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.Metering;
import dev.holdfire.agent.telemetry.signal.Metric;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalLong;

/** Offers each series as a meter of a Micrometer registry. An {@link Adapters adapter}. */
public final class MicrometerMetering implements Metering {
  /** Prometheus needs the same tags on all the meters of one name. */
  private static final String ABSENT = "none";

  private final MeterRegistry registry;
  private final IdentityHashMap<Metric.Series, Meter> meters = new IdentityHashMap<>();

  public MicrometerMetering(Object registry) {
    this.registry = (MeterRegistry) registry;
  }

  @Override
  public void publish(List<Metric> metrics) {
    for (Metric metric : metrics) {
      for (Metric.Series series : metric.series()) {
        meters.computeIfAbsent(series, unseen -> register(metric, unseen));
      }
    }
  }

  @Override
  public void withdraw() {
    meters.values().forEach(registry::remove);
    meters.clear();
  }

  private Meter register(Metric metric, Metric.Series series) {
    Tags tags = Tags.empty();
    for (Attribute attribute : metric.attributes()) {
      tags = tags.and(attribute.key(), series.attributes().getOrDefault(attribute, ABSENT));
    }
    if (metric.kind() == Metric.Kind.GAUGE) {
      return Gauge.builder(metric.name(), series, MicrometerMetering::read)
          .baseUnit(metric.unit().equals(Metric.SECONDS) ? "seconds" : null)
          .tags(tags)
          .description(metric.description())
          .register(registry);
    }
    return FunctionCounter.builder(metric.name(), series, MicrometerMetering::read)
        .tags(tags)
        .description(metric.description())
        .register(registry);
  }

  private static double read(Metric.Series series) {
    OptionalLong value = series.read();
    return value.isPresent() ? (double) value.getAsLong() : Double.NaN;
  }
}
