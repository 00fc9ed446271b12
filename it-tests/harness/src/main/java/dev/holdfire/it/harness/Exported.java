package dev.holdfire.it.harness;

import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A span as a collector got it. Integer attributes are longs, and all others are text. */
public record Exported(Span span, Map<String, Object> attributes, Map<String, Object> resource) {
  /** In the order in which they began. */
  public static List<Exported> in(List<ExportTraceServiceRequest> requests) {
    List<Exported> spans = new ArrayList<>();
    for (ExportTraceServiceRequest request : requests) {
      for (ResourceSpans batch : request.getResourceSpansList()) {
        Map<String, Object> resource = toMap(batch.getResource().getAttributesList());
        batch.getScopeSpansList().stream()
            .flatMap(scope -> scope.getSpansList().stream())
            .forEach(
                span -> spans.add(new Exported(span, toMap(span.getAttributesList()), resource)));
      }
    }
    spans.sort(Comparator.comparingLong(exported -> exported.span().getStartTimeUnixNano()));
    return spans;
  }

  public String name() {
    return span.getName();
  }

  public Object id() {
    return attributes.get("holdfire.invocation.id");
  }

  /** The attribute of that name under {@code holdfire.}, or null. */
  public Object holdfire(String name) {
    return attributes.get("holdfire." + name);
  }

  private static Map<String, Object> toMap(List<KeyValue> attributes) {
    Map<String, Object> map = new HashMap<>();
    for (KeyValue attribute : attributes) {
      AnyValue value = attribute.getValue();
      map.put(
          attribute.getKey(), value.hasIntValue() ? value.getIntValue() : value.getStringValue());
    }
    return map;
  }
}
