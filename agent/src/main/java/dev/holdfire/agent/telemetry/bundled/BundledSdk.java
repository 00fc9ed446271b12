package dev.holdfire.agent.telemetry.bundled;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.telemetry.joined.OtelMetering;
import dev.holdfire.agent.telemetry.signal.Metering;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdkBuilder;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;
import io.opentelemetry.sdk.autoconfigure.spi.internal.DefaultConfigProperties;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.metrics.Aggregation;
import io.opentelemetry.sdk.metrics.InstrumentSelector;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.metrics.SdkMeterProviderBuilder;
import io.opentelemetry.sdk.metrics.View;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.lang.reflect.Method;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import okhttp3.Headers;

/** A private OpenTelemetry SDK, configured by the standard settings and used from one thread. */
final class BundledSdk {
  /** The exporters' own time-outs end a wait. Going on sooner would pile up requests. */
  private static final long FOR_EVER = Long.MAX_VALUE;

  private final List<SpanExporter> exporters = new ArrayList<>();
  private final List<OtlpSender> otlp = new ArrayList<>();
  private final List<SpanExporter> others = new ArrayList<>();
  private final ReplayedSpans replayed = new ReplayedSpans();
  private final SdkTracerProvider provider;
  private final Sampling sampling;
  private final SdkMeterProvider meters;
  private final Metering metering;
  private final Batching batching;
  private Resource resource = Resource.getDefault();

  /** Throws if a setting is bad. */
  BundledSdk(Map<String, String> settings) {
    ConfigProperties config = DefaultConfigProperties.createFromMap(settings);
    checkHeaders(settings, config);
    batching = Batching.from(config);
    OpenTelemetrySdk sdk =
        builderOf(config)
            .setServiceClassLoader(BundledSdk.class.getClassLoader())
            .disableShutdownHook()
            .addResourceCustomizer((detected, given) -> resource = detected)
            .addTracerProviderCustomizer((builder, given) -> replayed.attachTo(builder))
            .addSpanExporterCustomizer((exporter, given) -> takeOver(exporter))
            .addSpanProcessorCustomizer((processor, given) -> retire(processor))
            .addMeterProviderCustomizer((builder, given) -> withoutOwnHealth(builder))
            .build()
            .getOpenTelemetrySdk();
    provider = sdk.getSdkTracerProvider();
    sampling = new Sampling(provider.getSampler());
    meters = sdk.getSdkMeterProvider();
    metering = new OtelMetering(meters);
  }

  Batching batching() {
    return batching;
  }

  Metering metering() {
    return metering;
  }

  /** Readies a batch, and gives what exports it and waits for the collectors. */
  Runnable prepare(List<RecordedSpan> batch, long epochOffset) {
    List<RecordedSpan> sampled = batch.stream().filter(sampling::takes).toList();
    List<Supplier<CompletableResultCode>> exports = new ArrayList<>();
    if (!sampled.isEmpty() && !otlp.isEmpty()) {
      byte[] request =
          new OtlpEncoder(sampling, provider.getSpanLimits(), epochOffset)
              .request(resource, sampled);
      otlp.forEach(sender -> exports.add(() -> sender.send(request, sampled.size())));
    }
    if (!sampled.isEmpty() && !others.isEmpty()) {
      List<SpanData> spans =
          replayed.through(provider.get(SpanFields.SCOPE), sampling, sampled, epochOffset);
      exports.add(() -> SpanExporter.composite(others).export(spans));
    }
    return () ->
        CompletableResultCode.ofAll(exports.stream().map(Supplier::get).toList())
            .join(FOR_EVER, TimeUnit.NANOSECONDS);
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
    OtlpSender sender = OtlpSender.of(exporter);
    if (sender != null) {
      otlp.add(sender);
    } else {
      others.add(exporter);
    }
    return SpanExporter.composite();
  }

  private static SpanProcessor retire(SpanProcessor processor) {
    processor.shutdown();
    return SpanProcessor.composite();
  }
}
