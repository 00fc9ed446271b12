package dev.holdfire.agent.telemetry.bundled;

import dev.holdfire.agent.heap.Classes;
import io.opentelemetry.exporter.internal.marshal.Marshaler;
import io.opentelemetry.exporter.internal.marshal.MarshalerWithSize;
import io.opentelemetry.exporter.internal.marshal.Serializer;
import io.opentelemetry.exporter.otlp.internal.GrpcExporter;
import io.opentelemetry.exporter.otlp.internal.HttpExporter;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.IOException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The transport of one of the SDK's OTLP exporters, with its settings, retries and time-outs. */
record OtlpSender(BiFunction<Marshaler, Integer, CompletableResultCode> transport) {

  /** Null for an exporter of another kind. */
  static @Nullable OtlpSender of(SpanExporter exporter) {
    Object inside = Classes.readField(exporter, "delegate");
    if (inside instanceof HttpExporter http) {
      return new OtlpSender(http::export);
    }
    return inside instanceof GrpcExporter grpc ? new OtlpSender(grpc::export) : null;
  }

  CompletableResultCode send(byte[] request, int spans) {
    return transport.apply(
        new MarshalerWithSize(request.length) {
          @Override
          protected void writeTo(Serializer output) throws IOException {
            output.writeSerializedMessage(request, "");
          }
        },
        spans);
  }
}
