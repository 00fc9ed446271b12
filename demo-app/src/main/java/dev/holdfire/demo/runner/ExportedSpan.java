package dev.holdfire.demo.runner;

import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.Span;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** What the demo shows of a span. A root's parent id is empty. */
record ExportedSpan(
    String id, String parentId, String name, Instant start, Map<String, String> attributes) {

  static ExportedSpan of(Span span) {
    Map<String, String> attributes = new HashMap<>();
    for (KeyValue attribute : span.getAttributesList()) {
      attributes.put(attribute.getKey(), text(attribute.getValue()));
    }
    return new ExportedSpan(
        HexFormat.of().formatHex(span.getSpanId().toByteArray()),
        HexFormat.of().formatHex(span.getParentSpanId().toByteArray()),
        span.getName(),
        Instant.EPOCH.plusNanos(span.getStartTimeUnixNano()),
        Map.copyOf(attributes));
  }

  /** Empty if the span lacks it. */
  String attribute(String key) {
    return attributes.getOrDefault(key, "");
  }

  private static String text(AnyValue value) {
    return value.hasIntValue() ? Long.toString(value.getIntValue()) : value.getStringValue();
  }
}
