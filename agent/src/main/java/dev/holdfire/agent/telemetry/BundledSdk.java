package dev.holdfire.agent.telemetry;

import dev.holdfire.agent.ledger.SpanRef;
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
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.trace.IdGenerator;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import io.opentelemetry.sdk.trace.samplers.SamplingDecision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A private OpenTelemetry SDK, configured by the standard settings and used from one thread. */
final class BundledSdk {
  private static final int EXPORT_SECONDS = 30;

  /**
   * These settings may be meant for the application's own SDK, and name parts that are not here.
   */
  private static final Map<String, String> TRACES_ONLY =
      Map.of(
          "otel.metrics.exporter",
          "none",
          "otel.logs.exporter",
          "none",
          "otel.propagators",
          "none");

  private final GivenIds ids = new GivenIds();
  private final List<SpanExporter> exporters = new ArrayList<>();
  private final List<SpanData> batch = new ArrayList<>();
  private final SdkTracerProvider provider;
  private final Tracer tracer;

  BundledSdk() {
    provider =
        AutoConfiguredOpenTelemetrySdk.builder()
            .setServiceClassLoader(BundledSdk.class.getClassLoader())
            .disableShutdownHook()
            .addPropertiesSupplier(() -> Map.of("otel.exporter.otlp.protocol", "http/protobuf"))
            .addPropertiesCustomizer(given -> TRACES_ONLY)
            .addTracerProviderCustomizer(
                (builder, given) -> builder.setIdGenerator(ids).addSpanProcessor(new Batching()))
            .addSpanExporterCustomizer((exporter, given) -> takeOver(exporter))
            .addSpanProcessorCustomizer((processor, given) -> retire(processor))
            .build()
            .getOpenTelemetrySdk()
            .getSdkTracerProvider();
    tracer = provider.get("dev.holdfire");
  }

  void emit(RecordedSpan recorded) {
    SpanBuilder builder = tracer.spanBuilder(recorded.name).setStartTimestamp(recorded.start);
    builder.setParent(
        recorded.parent == null
            ? Context.root()
            : Context.root().with(Span.wrap(context(recorded.parent, recorded.name))));
    if (recorded.link != null) {
      builder.addLink(context(recorded.link, recorded.name));
    }
    recorded.attributes.forEach(
        (key, value) -> {
          if (value instanceof Long number) {
            builder.setAttribute(key, number);
          } else {
            builder.setAttribute(key, (String) value);
          }
        });
    ids.next = recorded.ref;
    Span span = builder.startSpan();
    if (recorded.failed) {
      span.setStatus(StatusCode.ERROR);
    }
    span.end(recorded.end);
  }

  /** Exports what was emitted since the last time, and waits for the collector. */
  void flush() {
    List<SpanData> spans = List.copyOf(batch);
    batch.clear();
    if (!spans.isEmpty()) {
      exporters.forEach(exporter -> exporter.export(spans).join(EXPORT_SECONDS, TimeUnit.SECONDS));
    }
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

  private final class Batching implements SpanProcessor {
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
