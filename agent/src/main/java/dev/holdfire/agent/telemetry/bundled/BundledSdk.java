package dev.holdfire.agent.telemetry.bundled;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.telemetry.joined.OtelMetering;
import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.Metering;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanId;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdkBuilder;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;
import io.opentelemetry.sdk.autoconfigure.spi.internal.DefaultConfigProperties;
import io.opentelemetry.sdk.metrics.Aggregation;
import io.opentelemetry.sdk.metrics.InstrumentSelector;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.metrics.SdkMeterProviderBuilder;
import io.opentelemetry.sdk.metrics.View;
import io.opentelemetry.sdk.trace.IdGenerator;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import io.opentelemetry.sdk.trace.samplers.SamplingDecision;
import java.lang.reflect.Method;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import okhttp3.Headers;

/** A private OpenTelemetry SDK, configured by the standard settings and used from one thread. */
final class BundledSdk {
  /** The exporters' own time-outs end a wait. Going on sooner would pile up requests. */
  private static final long FOR_EVER = Long.MAX_VALUE;

  private final GivenIds ids = new GivenIds();
  private final List<SpanExporter> exporters = new ArrayList<>();
  private final List<SpanData> batch = new ArrayList<>();
  private final SdkTracerProvider provider;
  private final SdkMeterProvider meters;
  private final Metering metering;
  private final Tracer tracer;
  private Batching batching = Batching.DEFAULT;

  /** Throws if a setting is bad. */
  BundledSdk(Map<String, String> settings) {
    ConfigProperties config = DefaultConfigProperties.createFromMap(settings);
    checkHeaders(settings, config);
    OpenTelemetrySdk sdk =
        builderOf(config)
            .setServiceClassLoader(BundledSdk.class.getClassLoader())
            .disableShutdownHook()
            .addTracerProviderCustomizer(
                (builder, given) -> {
                  batching = Batching.from(given);
                  return builder.setIdGenerator(ids).addSpanProcessor(new Collecting());
                })
            .addSpanExporterCustomizer((exporter, given) -> takeOver(exporter))
            .addSpanProcessorCustomizer((processor, given) -> retire(processor))
            .addMeterProviderCustomizer((builder, given) -> withoutOwnHealth(builder))
            .build()
            .getOpenTelemetrySdk();
    provider = sdk.getSdkTracerProvider();
    tracer = provider.get(SpanFields.SCOPE);
    meters = sdk.getSdkMeterProvider();
    metering = new OtelMetering(meters);
  }

  Batching batching() {
    return batching;
  }

  Metering metering() {
    return metering;
  }

  void emit(RecordedSpan recorded, long epochOffset) {
    SpanFields fields = recorded.fields();
    long start = epochOffset + recorded.startNanos;
    SpanBuilder builder =
        tracer.spanBuilder(fields.name()).setStartTimestamp(start, TimeUnit.NANOSECONDS);
    builder.setParent(
        recorded.parent == null
            ? Context.root()
            : Context.root().with(Span.wrap(context(recorded.parent, fields.name()))));
    SpanRef link = fields.link();
    if (link != null) {
      builder.addLink(context(link, fields.name()));
    }
    for (Attribute attribute : Attribute.ALL) {
      Object value = fields.get(attribute);
      if (value instanceof Long number) {
        builder.setAttribute(attribute.key(), number);
      } else if (value != null) {
        builder.setAttribute(attribute.key(), value.toString());
      }
    }
    ids.next = recorded.ref();
    Span span = builder.startSpan();
    if (fields.hasFailed()) {
      span.setStatus(StatusCode.ERROR);
    }
    span.end(start + recorded.nanos, TimeUnit.NANOSECONDS);
  }

  /** Exports what was emitted since the last time, and waits for the collector. */
  void flushSpans() {
    List<SpanData> spans = List.copyOf(batch);
    batch.clear();
    if (!spans.isEmpty()) {
      SpanExporter.composite(exporters).export(spans).join(FOR_EVER, TimeUnit.NANOSECONDS);
    }
  }

  void flushMetrics() {
    meters.forceFlush().join(FOR_EVER, TimeUnit.NANOSECONDS);
  }

  /** Ends the threads of an SDK that was only tried out. */
  void close() {
    exporters.forEach(SpanExporter::shutdown);
    meters.shutdown();
  }

  /** With any public method the SDK would also read {@code otel.config.file} for itself. */
  private static AutoConfiguredOpenTelemetrySdkBuilder builderOf(ConfigProperties config) {
    AutoConfiguredOpenTelemetrySdkBuilder builder = AutoConfiguredOpenTelemetrySdk.builder();
    try {
      Method setConfig = builder.getClass().getDeclaredMethod("setConfig", ConfigProperties.class);
      Classes.open(setConfig, builder.getClass()).invoke(builder, config);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The bundled SDK has changed", e);
    }
    return builder;
  }

  /** The SDK accepts a header that HTTP forbids, and then fails at every export. */
  private static void checkHeaders(Map<String, String> settings, ConfigProperties config) {
    for (String key : settings.keySet()) {
      if (key.matches("otel\\.exporter\\.otlp\\.(traces\\.|metrics\\.)?headers")) {
        try {
          Headers.Builder headers = new Headers.Builder();
          config
              .getMap(key)
              .forEach((name, value) -> headers.add(name, URLDecoder.decode(value, UTF_8)));
        } catch (IllegalArgumentException quotingTheSecret) {
          throw new ConfigurationException("a header has a character that is not allowed there");
        }
      }
    }
  }

  /** The SDK's metrics of itself would be taken for those of the application's. */
  private static SdkMeterProviderBuilder withoutOwnHealth(SdkMeterProviderBuilder builder) {
    return builder
        .registerView(
            InstrumentSelector.builder().setName("*").build(),
            View.builder().setAggregation(Aggregation.drop()).build())
        .registerView(
            InstrumentSelector.builder().setMeterName(SpanFields.SCOPE).build(),
            View.builder().build());
  }

  /**
   * Batches are made here: the SDK's own processor drops spans in a burst, and cannot push back.
   */
  private SpanExporter takeOver(SpanExporter exporter) {
    exporters.add(exporter);
    return SpanExporter.composite();
  }

  private static SpanProcessor retire(SpanProcessor processor) {
    processor.shutdown();
    return SpanProcessor.composite();
  }

  /** A child ends before its parent, so the sampler is asked what it will say of the trace. */
  private SpanContext context(SpanRef ref, String name) {
    String trace = TraceId.fromLongs(ref.traceHigh(), ref.traceLow());
    SamplingDecision decision =
        provider
            .getSampler()
            .shouldSample(
                Context.root(), trace, name, SpanKind.INTERNAL, Attributes.empty(), List.of())
            .getDecision();
    TraceFlags flags =
        decision == SamplingDecision.RECORD_AND_SAMPLE
            ? TraceFlags.getSampled()
            : TraceFlags.getDefault();
    return SpanContext.create(trace, SpanId.fromLong(ref.span()), flags, TraceState.getDefault());
  }

  private final class Collecting implements SpanProcessor {
    @Override
    public void onEnd(ReadableSpan span) {
      if (span.getSpanContext().isSampled()) {
        batch.add(span.toSpanData());
      }
    }

    @Override
    public boolean isEndRequired() {
      return true;
    }

    @Override
    public void onStart(Context parent, ReadWriteSpan span) {}

    @Override
    public boolean isStartRequired() {
      return false;
    }
  }

  /** Gives the SDK the ids that the span has had all along. */
  private static final class GivenIds implements IdGenerator {
    SpanRef next = new SpanRef(0, 0, 0);

    @Override
    public String generateSpanId() {
      return SpanId.fromLong(next.span());
    }

    @Override
    public String generateTraceId() {
      return TraceId.fromLongs(next.traceHigh(), next.traceLow());
    }
  }
}
