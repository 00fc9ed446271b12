package dev.holdfire.it.otel;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.exporter.otlp.http.metrics.OtlpHttpMetricExporter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.OpenTelemetrySdkBuilder;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.metrics.export.PeriodicMetricReader;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SdkTracerProviderBuilder;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.concurrent.TimeUnit;

/** SDKs as an application builds them, with calls that the oldest supported version has too. */
final class Sdks {
  /** The bundled SDK would send to the same place, so a span exported twice shows. */
  static final String COLLECTOR = System.getenv("OTEL_EXPORTER_OTLP_ENDPOINT");

  private Sdks() {}

  static OpenTelemetrySdkBuilder of(String service) {
    return of(service, tracing(service));
  }

  static OpenTelemetrySdkBuilder of(String service, SdkTracerProviderBuilder tracing) {
    OtlpHttpMetricExporter exporter =
        OtlpHttpMetricExporter.builder().setEndpoint(COLLECTOR + "/v1/metrics").build();
    return OpenTelemetrySdk.builder()
        .setTracerProvider(tracing.build())
        .setMeterProvider(
            SdkMeterProvider.builder()
                .setResource(resource(service))
                .registerMetricReader(PeriodicMetricReader.create(exporter))
                .build());
  }

  static SdkTracerProviderBuilder tracing(String service) {
    return tracingWith(service, BatchSpanProcessor.builder(exporter()).build());
  }

  static SdkTracerProviderBuilder tracingWith(String service, SpanProcessor processor) {
    return SdkTracerProvider.builder().setResource(resource(service)).addSpanProcessor(processor);
  }

  static SpanExporter exporter() {
    return OtlpHttpSpanExporter.builder().setEndpoint(COLLECTOR + "/v1/traces").build();
  }

  static void close(OpenTelemetrySdk sdk) {
    sdk.getSdkTracerProvider().shutdown().join(1, TimeUnit.MINUTES);
    sdk.getSdkMeterProvider().shutdown().join(1, TimeUnit.MINUTES);
  }

  private static Resource resource(String service) {
    return Resource.create(Attributes.of(AttributeKey.stringKey("service.name"), service));
  }
}
